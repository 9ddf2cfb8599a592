#include "ir/math/power.h"

#include <limits>

#include "ir/math/exponential.h"
#include "ir/math/format.h"
#include "ir/math/logarithm.h"
#include "ir/math/pair.h"

namespace isograd::math {

Value define_pow(Value x, Value y) {
  using Limits = std::numeric_limits<double>;
  const Value a = abs(x);
  const auto [significand, exponent] = extended_exp(multiply(extended_log(a), y));
  const Value power = scale(rounded(significand), exponent);
  // These two would be NaN for 0 * inf, or for a NaN in the other operand.
  const Value is_unit = eq(a, 1);
  const Value magnitude = select(is_unit | eq(y, 0), 1, power);

  // An infinite y counts as even.
  const Value whole = trunc(y);
  const Value is_fraction = ne(whole, y);
  const Value is_even = eq(2 * trunc(0.5 * whole), whole);
  const Value negated = flip_sign(magnitude, sign_bit(x));
  const Value result = select(is_fraction | is_even, magnitude, negated);
  const Value is_negative = x < 0;
  return select(is_fraction & is_negative & (a < Limits::infinity()), Limits::quiet_NaN(), result);
}

}  // namespace isograd::math
