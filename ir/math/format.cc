#include "ir/math/format.h"

#include <cmath>

#include "ir/math/scalar.h"

namespace isograd::math {

uint64_t Format::bits_of(double value) const { return from_double(type, value); }

double Format::smallest_normal() const { return std::ldexp(1.0, 1 - bias); }

double Format::rounder() const { return std::ldexp(1.5, fraction_bits); }

Format format_of(Value x) {
  if (byte_size(x.dtype()) == 4) {
    return {.type = DType::kF32, .word = DType::kI32, .width = 32, .fraction_bits = 23, .bias = 127};
  }
  return {.type = DType::kF64, .word = DType::kI64, .width = 64, .fraction_bits = 52, .bias = 1023};
}

Value to_bits(Value x) { return bitcast(x, format_of(x).word); }

Value from_bits(Value bits) { return bitcast(bits, format_of(bits).type); }

Value sign_bit(Value x) { return to_bits(x) & format_of(x).sign_mask(); }

Value flip_sign(Value x, Value sign) { return from_bits(to_bits(x) ^ sign); }

Value clamp(Value x, double low, double high) { return minimum(maximum(x, low), high); }

Value polynomial(Value x, const Table& coefficients) {
  const std::span<const double> c = format_of(x).pick(coefficients);
  Value sum = x.builder().constant(x.dtype(), c.back());
  for (size_t i = c.size() - 1; i > 0; --i) sum = fma(sum, x, c[i - 1]);
  return sum;
}

}  // namespace isograd::math
