#include "ir/math/exponential.h"

#include <numbers>

#include "ir/math/coefficients.h"
#include "ir/math/format.h"

namespace isograd::math {
namespace {

using std::numbers::ln2;
using std::numbers::log2e;

// 2^(n - bias), where n stands in the low bits; n = 0 gives zero.
Value power_of_two(Value biased) { return from_bits(biased << format_of(biased).fraction_bits); }

// exp(x) = 2^k (1 + head + tail), where the head is exact and the tail is under a quarter of it.
struct Reduced {
  Value head;
  Value tail;
  Value exponent;  // As in Scaled.
};

Reduced reduce_by_ln2(Value x, Operand x_low) {
  const Format format = format_of(x);
  const double rounder = format.rounder() + 2 * format.bias;
  const Value shifted = fma(x, log2e, rounder);
  const Value k = shifted - rounder;
  const Value head = fma(k, -format.pick(kLn2)[0], x);
  const Value rest = fma(k, -format.pick(kLn2)[1], x_low);
  const Value r = head + rest;
  return {head, fma(r * r, polynomial(r, kExpm1), rest), to_bits(shifted)};
}

}  // namespace

// exp(x) = exp(r) 2^k 2^k. Two equal factors reach subnormals and overflow at the cost of one more term.
Value define_exp(Value x) {
  const Format format = format_of(x);
  // At the lower end 2^k is encoded as zero, so that -inf and other masks cause no slow underflow.
  x = clamp(x, -2 * format.bias * ln2, (format.bias + 2) * ln2);
  const double rounder = format.rounder() + format.bias;
  const Value shifted = fma(x, log2e / 2, rounder);
  const Value k = shifted - rounder;
  const Value r = fma(k, -2 * format.pick(kLn2)[1], fma(k, -2 * format.pick(kLn2)[0], x));
  const Value factor = power_of_two(to_bits(shifted));
  return fma(fma(polynomial(r, kExp), r, 1), r, 1) * factor * factor;
}

// Reduces by whole numbers, which makes their powers exact.
Value define_exp2(Value x) {
  const Format format = format_of(x);
  x = clamp(x, -2 * format.bias, format.bias + 2);
  const double rounder = format.rounder() + 2 * format.bias;
  const Value shifted = x + rounder;
  const Value r = x - (shifted - rounder);
  return scale(fma(polynomial(r, kExp2), r, 1), to_bits(shifted));
}

Value define_expm1(Value x) {
  const Format format = format_of(x);
  const auto [head, tail, exponent] = reduce_by_ln2(clamp(x, -50, (format.bias + 1.25) * ln2), 0);
  // 2^k itself may overflow where the result does not.
  const Value half_power = power_of_two(exponent - (format.bias + 1));
  const Value result = 2 * fma(tail, half_power, fma(head, half_power, half_power - 0.5));
  return select(abs(x) < format.pick(0x1p-25, 0x1p-54), x, result);
}

Value define_tanh(Value x) {
  const Format format = format_of(x);
  const Value a = minimum(abs(x), 20);
  const Value z = a * a;
  const Value near_zero = fma(z * polynomial(z, kTanh), a, a);

  // 1 - 2 / (exp(2a) + 1), with exp(2a) = 2^r 2^k.
  const double rounder = format.rounder() + format.bias;
  const Value shifted = fma(a, 2 * log2e, rounder);
  const Value r = fma(a, 2 * log2e, rounder - shifted);
  const Value far = 1 - 2 / fma(fma(polynomial(r, kTanhExp2), r, 1), power_of_two(to_bits(shifted)), 1);

  const Value magnitude = select(a < kTanhSplit, near_zero, far);
  return flip_sign(magnitude, sign_bit(x));
}

Scaled extended_exp(Pair x) {
  const Format format = format_of(x.high);
  const double limit = 2 * format.bias * ln2;
  const Value low = select(abs(x.high) < limit, x.low, 0);
  const auto [head, tail, exponent] = reduce_by_ln2(clamp(x.high, -limit, limit), low);
  return {add(exact_sum(1, head), tail), exponent};
}

// In two halves, since 2^k may lie outside the format. The lowest exponent makes both zero, with no underflow.
Value scale(Value x, Value exponent) {
  const Value half = shift_right_logical(exponent, 1);
  const Value partly = x * power_of_two(half);
  return partly * power_of_two(exponent - half);
}

}  // namespace isograd::math
