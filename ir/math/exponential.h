// exp, exp2, expm1 and tanh, and the extended-precision exponential that pow and erfc build on.
#pragma once

#include "ir/builder.h"
#include "ir/math/pair.h"

namespace isograd::math {

Value define_exp(Value x);
Value define_exp2(Value x);
Value define_expm1(Value x);
Value define_tanh(Value x);

// significand * 2^k. The low bits of the integer `exponent` hold k + 2 * bias.
struct Scaled {
  Pair significand;
  Value exponent;
};

// Any x is allowed, and its low part may be NaN where the result overflows or vanishes.
Scaled extended_exp(Pair x);

// x * 2^k, rounded once, for an x near 1 and the exponent of a Scaled.
Value scale(Value x, Value exponent);

}  // namespace isograd::math
