#include "ir/math/error_function.h"

#include "ir/math/coefficients.h"
#include "ir/math/exponential.h"
#include "ir/math/format.h"
#include "ir/math/pair.h"

namespace isograd::math {
namespace {

// erfc(a) = exp(-a^2) (1 + P(t)) / (1 + 2a), where t maps the half line to a short interval.
Value erfc_tail(Value a) {
  const Pair square = exact_product(-a, a);
  const auto [significand, exponent] = extended_exp(square);
  const Value above = a + kErfcCentre;
  const Value t = (a - kErfcCentre) / above;
  const Pair numerator = exact_sum(1, polynomial(t, kErfc));
  const Pair denominator = exact_sum(1, a + a);
  return scale(rounded(divide(multiply(normalize(significand), numerator), denominator)), exponent);
}

}  // namespace

Value define_erf(Value x) {
  const Value a = minimum(abs(x), format_of(x).pick(kErfEnd)[0]);
  const Value near_zero = fma(polynomial(a * a, kErf), a, a);
  // The fourth root of erfc falls so gently that a polynomial follows it with fewer terms than an exponential costs.
  const Value fourth_root = polynomial(a - kErfSplit, kErfcRoot);
  const Value root = fourth_root * fourth_root;
  const Value far = fma(-root, root, 1);
  const Value magnitude = select(a < kErfSplit, near_zero, far);
  return flip_sign(magnitude, sign_bit(x));
}

Value define_erfc(Value x) {
  const Value a = minimum(abs(x), 40);
  const Value series = polynomial(a * a, kErf);
  const Value near_zero = fma(-x, series, 1 - x);
  const Value tail = erfc_tail(a);
  const Value reflected = 2 - tail;
  const Value far = select(x < 0, reflected, tail);
  return select(a < kErfcSplit, near_zero, far);
}

}  // namespace isograd::math
