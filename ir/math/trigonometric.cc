#include "ir/math/trigonometric.h"

#include "ir/math/angle.h"
#include "ir/math/coefficients.h"
#include "ir/math/format.h"
#include "ir/math/pair.h"

namespace isograd::math {
namespace {

Value is_odd(Value quadrant) { return eq(quadrant & 1, 1); }

// x = r + quadrant * pi/2.
struct Rotation {
  Value sine;    // Of r.
  Value cosine;  // Of r.
  Value is_odd;
  Value sign;  // The sign bit, in the two quadrants that add a half turn.
};

Rotation rotation(Value x) {
  const Format format = format_of(x);
  const auto [r, quadrant] = reduce_angle(x);
  const Value z = r * r;
  // Adding +0 keeps the sign of sin(-0), which the negative polynomial would flip.
  const Value sine = fma(fma(z, polynomial(z, kSin), 0), r, r);
  const Value cosine = fma(z, polynomial(z, kCos), 1);
  return {sine, cosine, is_odd(quadrant), (quadrant << (format.width - 2)) & format.sign_mask()};
}

}  // namespace

Value define_sin(Value x) {
  const Rotation turn = rotation(x);
  return flip_sign(select(turn.is_odd, turn.cosine, turn.sine), turn.sign);
}

Value define_cos(Value x) {
  const Rotation turn = rotation(x);
  return flip_sign(select(turn.is_odd, -turn.sine, turn.cosine), turn.sign);
}

// The quotient would add up the rounding errors of the angle, the sine and the cosine, so all three are pairs.
Value define_tan(Value x) {
  const auto [r, quadrant] = reduce_angle_extended(x);
  const Value z = r.high * r.high;
  const Pair sine_of_high = fma_pair(z * polynomial(z, kSin), r.high, r.high);
  const Pair cosine_of_high = fma_pair(z, polynomial(z, kCos), 1);
  const Pair sine = {sine_of_high.high, fma(r.low, cosine_of_high.high, sine_of_high.low)};
  const Pair cosine = {cosine_of_high.high, fma(-r.low, sine_of_high.high, cosine_of_high.low)};
  const Value odd = is_odd(quadrant);
  const Pair numerator = select_pair(odd, cosine, sine);
  const Value ratio = rounded(divide(numerator, select_pair(odd, sine, cosine)));
  const Value result = select(odd, -ratio, ratio);
  return select(eq(x, 0), x, result);
}

}  // namespace isograd::math
