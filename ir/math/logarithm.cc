#include "ir/math/logarithm.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "ir/math/coefficients.h"
#include "ir/math/format.h"

namespace isograd::math {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// x = 2^e (1 + f), where 1 + f lies between sqrt(1/2) and sqrt(2).
struct Split {
  Value e;
  Value f;
};

Split split_normal(Value x) {
  const Format format = format_of(x);
  const uint64_t origin = format.bits_of(std::numbers::sqrt2 / 2);
  const Value offset = to_bits(x) - origin;
  const Value f = from_bits((offset & format.fraction_mask()) + origin) - 1;
  if (format.is_single()) return {convert(offset >> format.fraction_bits, format.type), f};
  // AVX2 can neither shift an i64 with its sign nor convert it, so put e + 2048 into the low bits of 2^52.
  const Value field = shift_right_logical(offset, format.fraction_bits);
  return {from_bits(field ^ format.bits_of(0x1p52 + 2048)) - (0x1p52 + 2048), f};
}

Split split_positive(Value x) {
  const Format format = format_of(x);
  const Value is_subnormal = x < format.smallest_normal();
  const auto [e, f] = split_normal(select(is_subnormal, x * std::ldexp(1.0, format.fraction_bits), x));
  return {select(is_subnormal, e - format.fraction_bits, e), f};
}

// Whether x is anything but a positive normal number. The sum puts those, and only those, lowest among the integers.
Value is_unusual(Value x) {
  const Format format = format_of(x);
  const uint64_t offset = format.sign_mask() - format.bits_of(format.smallest_normal());
  return to_bits(x) + offset > format.bits_of(kInfinity) + offset - 1;
}

// `result` for a positive finite x, and what any logarithm gives for the rest.
Value with_special_cases(Value x, Value result) {
  const Value not_a_number = x.builder().constant(x.dtype(), std::numeric_limits<double>::quiet_NaN());
  const Value not_positive = select(eq(x, 0), -kInfinity, not_a_number);
  const Value positive = select(x < kInfinity, result, x);
  return select(x > 0, positive, not_positive);
}

// log(1 + f) - f + addend.
Value log_tail_plus(Value f, Value addend) {
  if (format_of(f).is_single()) {
    const Value square = f * f;
    return fma(square, polynomial(f, kLog), addend);
  }
  // A polynomial in f would need twenty terms. With this s, log(1 + f) = 2 atanh(s), and 2s = f - sf.
  const Value s = f / (2 + f);
  const Value z = s * s;
  const Value series = polynomial(z, kLog);
  return fma(s, fma(z, series, -f), addend);
}

Value plus_multiple_of_ln2(Value x, Value e) {
  const Format format = format_of(x);
  // An f32 happens to hold ln 2 to 28 bits.
  if (!format.is_single()) x = fma(e, format.pick(kLn2)[1], x);
  return fma(e, format.pick(kLn2)[0], x);
}

Value natural_log(Split x) { return plus_multiple_of_ln2(log_tail_plus(x.f, x.f), x.e); }

Value binary_log(Split x) {
  const std::span<const double> log2e = format_of(x.f).pick(kLog2E);
  const Value tail = log_tail_plus(x.f, x.f * (log2e[1] / log2e[0]));
  return fma(x.f, log2e[0], tail * log2e[0]) + x.e;
}

Value logarithm(Value x, Value (*of_split)(Split)) {
  const Value common = of_split(split_normal(x));
  const Value rare = with_special_cases(x, of_split(split_positive(x)));
  return select_rare(is_unusual(x), rare, common);
}

}  // namespace

Value define_log(Value x) { return logarithm(x, natural_log); }

Value define_log2(Value x) { return logarithm(x, binary_log); }

Value define_log1p(Value x) {
  const Value u = 1 + x;
  const auto [e, f] = split_normal(u);
  const Value lost = (x - (u - 1)) / u;  // What rounding u took from the logarithm.
  const Value result = plus_multiple_of_ln2(f + log_tail_plus(f, lost), e);
  const Value common = select(eq(u, 1), x, result);
  const Value rare = with_special_cases(u, u);
  return select_rare(is_unusual(u), rare, common);
}

// log(1 + f) = s (2 + z (2/3 + z P(z))), with s = f / (2 + f) and z = s^2.
Pair extended_log(Value x) {
  const auto [e, f] = split_positive(x);
  const Value zero = x.builder().constant(x.dtype(), 0);
  const Pair s = normalize(divide({f, zero}, exact_sum(2, f)));
  const Pair z = multiply(s, s);
  const Pair two_thirds = constant_pair(x, kTwoThirds);
  const Pair series = add(fma_pair(z.high, polynomial(z.high, kExtendedLog), two_thirds.high), two_thirds.low);
  const Pair excess = multiply(z, series);
  const Pair of_fraction = multiply(s, add(exact_sum(2, excess.high), excess.low));
  const Pair sum = normalize(add(multiply(constant_pair(x, kLn2), e), of_fraction));
  return {with_special_cases(x, sum.high), sum.low};
}

}  // namespace isograd::math
