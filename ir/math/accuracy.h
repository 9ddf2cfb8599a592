// Judges the math functions by MPFR, and chooses the arguments to judge them on.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/dtype.h"
#include "ir/op.h"

namespace isograd::math {

// What the arithmetic promises of every math function, in units in the last place.
inline constexpr double kErrorBound = 2;

// A function of one argument ignores y.
struct Arguments {
  Bits x = 0;
  Bits y = 0;
};

// The distance from `result` to the exact value, in units of the latter's last place. It is infinite for a wrong sign,
// also of zero; for anything but the canonical NaN where a NaN is due; and for missing an exact zero or infinity.
// An infinite result counts as the power of two after the largest number.
double ulp_error(Op op, DType type, Arguments arguments, Bits result);

// Zeros, infinities, NaNs, the ends of the format, small integers and the places where formulas change, with
// neighbours.
std::vector<Arguments> edge_arguments(Op op, DType type);

// A mix of all bit patterns, the usual ranges, and the places where each function is hardest.
std::vector<Arguments> random_arguments(Op op, DType type, int count, uint64_t seed);

}  // namespace isograd::math
