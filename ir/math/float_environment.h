// Keeps the host's rounding mode, flush-to-zero and traps away from isograd's arithmetic.
#pragma once

#include <cstdint>

namespace isograd {

// While it lives, this thread rounds to nearest even, keeps subnormals and traps on nothing.
class FloatEnvironment {
 public:
  FloatEnvironment();
  FloatEnvironment(const FloatEnvironment&) = delete;
  FloatEnvironment& operator=(const FloatEnvironment&) = delete;
  ~FloatEnvironment();

 private:
  uint64_t saved_;
};

}  // namespace isograd
