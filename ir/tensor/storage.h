// Blocks of host memory for tensors. Freed blocks wait in a bounded pool, as fresh pages can cost more than arithmetic.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "ir/limits.h"

namespace isograd {

class Storage {
 public:
  static constexpr int64_t kAlignment = 64;

  // The bytes are not cleared. Throws an Error that names `what` if they would pass the memory limit.
  // Makes no system call where the pool has a block of this size.
  explicit Storage(int64_t bytes, std::string_view what = "a tensor");
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] int64_t bytes() const { return bytes_; }

 private:
  MemoryReservation reservation_;
  int64_t bytes_;
  std::byte* data_;
};

// The bytes that wait in the pool: at most a sixteenth of the memory limit.
int64_t pooled_bytes();

}  // namespace isograd
