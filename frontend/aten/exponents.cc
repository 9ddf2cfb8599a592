#include "frontend/aten/exponents.h"

#include "frontend/aten/common.h"

namespace isograd::aten {
namespace {

// For a whole exponent that gives a normal number. Adding a large power of two moves it into the lowest bits.
Value power_of_two(Value exponent) {
  const bool is_double = exponent.dtype() == DType::kF64;
  const Value biased =
      bitcast(exponent + (is_double ? 0x1p52 + 1023 : 0x1p23 + 127), is_double ? DType::kI64 : DType::kI32);
  return bitcast(biased << (is_double ? 52 : 23), exponent.dtype());
}

// x * 2^exponent, for a whole exponent, where x or the result is near 1. Only the second product can round.
Value times_power_of_two(Value x, Value exponent) {
  const int out_of_range = x.dtype() == DType::kF64 ? 2000 : 250;
  exponent = clamp(exponent, -out_of_range, out_of_range);
  const Value half = floor(exponent * 0.5);
  return x * power_of_two(half) * power_of_two(exponent - half);
}

// `plain`, unless it is further from `safe` than so many roundings could take it.
Value unless_spoilt(Value plain, Value safe, int64_t roundings) {
  const double epsilon = plain.dtype() == DType::kF64 ? 0x1p-52 : 0x1p-23;
  const Value size = maximum(minimum(abs(plain), abs(safe)), smallest_normal(plain.dtype()));
  // Dividing the gap keeps the usual case clear of subnormal numbers, which are slow.
  return select(abs(plain - safe) * (1 / (epsilon * static_cast<double>(roundings))) <= size, plain, safe);
}

}  // namespace

Value unit_for_squares(Value x, const Dims& axes) {
  const bool is_double = x.dtype() == DType::kF64;
  const DType word = is_double ? DType::kI64 : DType::kI32;
  const Value exponent_mask = bitcast(x.builder().constant(x.dtype(), kInfinity), word);
  const Value leading = bitcast(reduce(Op::kMax, bitcast(x, word) & exponent_mask, axes, true), x.dtype());
  const double ordinary = is_double ? 0x1p400 : 0x1p30;
  const Value is_extreme = is_finite(leading) & ((leading > ordinary) | (leading < 1 / ordinary));
  return select(is_extreme, maximum(leading, smallest_normal(x.dtype())), 1);
}

Value product_in_range(Value x, const Dims& axes, bool keep_axes) {
  const int64_t count = count_along(x.shape(), axes);
  Value product = reduce(Op::kMul, x, axes, keep_axes);
  if (count <= 2) return product;
  if (x.dtype() == DType::kF32) {
    const Value wide_product = reduce(Op::kMul, convert(x, DType::kF64), axes, keep_axes);
    product = unless_spoilt(product, convert(wide_product, DType::kF32), count);
  }
  const Value has_zero_among_numbers = eq(reduce(Op::kMin, select(is_finite(x), abs(x), -1), axes, keep_axes), 0);
  return select(is_nan(product) & has_zero_among_numbers, 0, product);
}

// Each factor is scaled by the power of two that keeps the running product near 1, and so every group's too.
Value running_product_in_range(Value x, int axis) {
  const Value plain = scan(Op::kMul, x, axis);
  if (x.size(axis) <= 2) return plain;
  const Value logarithms = elementwise(Op::kLog2, {select(ne(x, 0) & is_finite(x), abs(x), 1)});
  const Value exponent = round(scan(Op::kAdd, logarithms, axis));
  const Dims none(x.rank());
  const Value previous = pad(exponent, with_size(none, axis, 1), with_size(none, axis, -1), 0);
  const Value near_one = scan(Op::kMul, times_power_of_two(x, previous - exponent), axis);
  return unless_spoilt(plain, times_power_of_two(near_one, exponent), x.size(axis));
}

}  // namespace isograd::aten
