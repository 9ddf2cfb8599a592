#include "ir/math/angle.h"

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "ir/math/coefficients.h"
#include "ir/math/format.h"

namespace isograd::math {
namespace {

// Up to here three parts of pi/2 are enough.
Value is_huge(Value x) { return abs(x) > format_of(x).pick(0x1p17, 0x1p40); }

// Three words of kTwoOverPiBits, from bit number `offset` on.
std::array<Value, 3> window_of_two_over_pi(Value offset) {
  const Format format = format_of(offset);
  const int starts = format.is_single() ? 4 : 16;
  std::vector<Value> words;
  for (int bit = 0; bit < (starts + 3) * format.width; bit += format.width) {
    const uint64_t word = kTwoOverPiBits.at(bit / 64) << (bit % 64) >> (64 - format.width);
    words.push_back(offset.builder().constant(format.word, word));
  }
  for (int step = starts / 2; step > 0; step /= 2) {
    const Value skips = eq(offset & (step * format.width), step * format.width);
    for (int i = 0; i < step + 3; ++i) words[i] = select(skips, words[i + step], words[i]);
  }
  const Value left = offset & (format.width - 1);
  const Value right = format.width - left;
  std::array<Value, 3> window;
  for (size_t i = 0; i < window.size(); ++i) {
    const Value upper = words[i] << left;
    window[i] = upper | shift_right_logical(words[i + 1], right);
  }
  return window;
}

// The fractional part of |x| / (2 pi), as two words. The bits of 2/pi before the window add only whole turns.
Pair turns(Value x) {
  const Format format = format_of(x);
  const Value bits = to_bits(abs(x));
  const Value significand = (bits & format.fraction_mask()) | (format.fraction_mask() + 1);
  const Value exponent = shift_right_logical(bits, format.fraction_bits);
  const auto [first, second, third] =
      window_of_two_over_pi(exponent - (format.bias + format.fraction_bits + 2 - kTwoOverPiPadding));
  const Value middle = significand * second;
  const Value low = middle + mul_high(significand, third);
  // The addend is short, so the sum carried exactly if it cleared the top bit.
  const Value carry = shift_right_logical(middle & ~low, format.width - 1);
  const Value top = significand * first;
  return {top + mul_high(significand, second) + carry, low};
}

// The lowest `count` bits of a word as a float, where the last is worth 2^unit. `count` fits the fraction.
Value fixed_to_float(Value word, int count, int unit, double minus = 0) {
  const Format format = format_of(word);
  const double leading_one = std::ldexp(1.0, format.fraction_bits + unit);
  return from_bits((word & ((uint64_t{1} << count) - 1)) | format.bits_of(leading_one)) - (leading_one + minus);
}

// Payne and Hanek's method.
Angle<Pair> reduce_huge(Value x) {
  const Format format = format_of(x);
  const int chunk = format.fraction_bits;
  const int total = 2 * format.width - 2;  // The bits below the quadrant.
  const int last = total - 2 * chunk;
  const auto [truncated, low] = turns(x);
  // Half a quadrant more makes the quadrant the nearest one; the first chunk takes it off again.
  const Value high = truncated + (format.sign_mask() >> 2);
  const Value quadrant = shift_right_logical(high, format.width - 2);
  const Value first = fixed_to_float(shift_right_logical(high, format.width - 2 - chunk), chunk, -chunk, 0.5);
  const Value straddling = high << (format.width - last);
  const Value second = fixed_to_float(straddling | shift_right_logical(low, last), chunk, -2 * chunk);
  const Value third = fixed_to_float(low, last, -total);
  const Pair fraction = add(exact_sum(first, second), third);
  const Pair r = normalize(multiply(fraction, constant_pair(x, kHalfPi)));
  const Value sign = x / abs(x);  // NaN for an infinity.
  const Value negated = -quadrant;
  return {{r.high * sign, r.low * sign}, select(x < 0, negated, quadrant)};
}

// The k nearest to x / (pi/2), and the exact difference between x and k times the first part of pi/2.
struct FirstStep {
  Value k;
  Value r;
  Value quadrant;
};

FirstStep first_step(Value x) {
  const Format format = format_of(x);
  const Value shifted = fma(x, 2 * std::numbers::inv_pi, format.rounder());
  const Value k = shifted - format.rounder();
  return {k, fma(k, -format.pick(kHalfPi)[0], x), to_bits(shifted)};
}

}  // namespace

Angle<Value> reduce_angle(Value x) {
  const std::span<const double> half_pi = format_of(x).pick(kHalfPi);
  const auto [k, rough, quadrant] = first_step(x);
  const Value r = fma(k, -half_pi[2], fma(k, -half_pi[1], rough));
  const Value huge = is_huge(x);
  const Angle<Pair> rare = reduce_huge(x);
  return {select_rare(huge, rare.r.high, r), select_rare(huge, rare.quadrant, quadrant)};
}

Angle<Pair> reduce_angle_extended(Value x) {
  const std::span<const double> half_pi = format_of(x).pick(kHalfPi);
  const auto [k, rough, quadrant] = first_step(x);
  const Pair second = exact_product(k, x.builder().constant(x.dtype(), -half_pi[1]));
  const Pair sum = exact_sum(rough, second.high);
  const Pair r = normalize(add(sum, fma(k, -half_pi[2], second.low)));
  const Value huge = is_huge(x);
  const Angle<Pair> rare = reduce_huge(x);
  return {{select_rare(huge, rare.r.high, r.high), select_rare(huge, rare.r.low, r.low)},
          select_rare(huge, rare.quadrant, quadrant)};
}

}  // namespace isograd::math
