// The arena and scratch of a run. All graphs share the blocks, one for each run in flight, so a warm run maps nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace isograd::jit {

class WorkingMemory {
 public:
  // Throws std::bad_alloc.
  explicit WorkingMemory(int64_t bytes);
  WorkingMemory(const WorkingMemory&) = delete;
  WorkingMemory& operator=(const WorkingMemory&) = delete;
  ~WorkingMemory();

  // Starts on a page.
  [[nodiscard]] std::byte* data() const { return block_.data(); }

 private:
  std::span<std::byte> block_;
};

// For tests: regions that are filled with one byte, and each end at a page that cannot be touched.
class GuardedMemory {
 public:
  explicit GuardedMemory(std::byte poison) : poison_(poison) {}
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;
  ~GuardedMemory();

  std::byte* add_region(int64_t bytes);

 private:
  std::byte poison_;
  std::vector<std::span<std::byte>> blocks_;
};

}  // namespace isograd::jit
