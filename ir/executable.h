// What every back end makes of a primitive graph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace isograd {

class Executable {
 public:
  Executable() = default;
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  virtual ~Executable() = default;

  // Takes one dense array for each of the graph's inputs and outputs, aligned to its element. They must not overlap.
  // Throws the first failed check. Several threads may call it at once.
  virtual void run(std::span<std::byte* const> inputs, std::span<std::byte* const> outputs) const = 0;

  // The most memory that one run allocates, beyond its inputs and outputs. Compiling allocates none of it.
  [[nodiscard]] virtual int64_t working_bytes() const = 0;
};

}  // namespace isograd
