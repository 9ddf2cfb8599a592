// Numbers held as the unevaluated sum of two floats, for the steps that need twice the precision.
#pragma once

#include "ir/builder.h"
#include "ir/math/format.h"

namespace isograd::math {

struct Pair {
  Value high;
  Value low;
};

// The first two entries of a constant's table.
inline Pair constant_pair(Value like, const Table& parts) {
  const auto part = [&](size_t i) { return like.builder().constant(like.dtype(), format_of(like).pick(parts)[i]); };
  return {part(0), part(1)};
}

// Exact if `large` is a multiple of the last place of `small`, as it is when it is the larger.
inline Pair exact_sum(Operand large, Value small) {
  const Value high = large + small;
  return {high, (large - high) + small};
}

inline Pair exact_product(Value a, Value b) {
  const Value high = a * b;
  return {high, fma(a, b, -high)};
}

// a * b + c, where the product is at most half of c in size.
inline Pair fma_pair(Value a, Value b, Operand c) {
  const Value high = fma(a, b, c);
  return {high, fma(a, b, c - high)};
}

// Makes the high part the rounded sum.
inline Pair normalize(Pair x) { return exact_sum(x.high, x.low); }

// `large.high` and `small.high` are as for exact_sum.
inline Pair add(Pair large, Pair small) {
  const Pair sum = exact_sum(large.high, small.high);
  return {sum.high, sum.low + (large.low + small.low)};
}

inline Pair add(Pair large, Value tiny) { return {large.high, large.low + tiny}; }

inline Pair multiply(Pair a, Value b) {
  const Pair product = exact_product(a.high, b);
  return {product.high, fma(a.low, b, product.low)};
}

inline Pair multiply(Pair a, Pair b) {
  const Pair product = multiply(a, b.high);
  return {product.high, fma(a.high, b.low, product.low)};
}

inline Pair divide(Pair a, Pair b) {
  const Value inverse = 1 / b.high;
  const Value high = a.high * inverse;
  const Value negated = -high;
  return {high, fma(negated, b.low, fma(negated, b.high, a.high) + a.low) * inverse};
}

inline Pair select_pair(Value when, Pair a, Pair b) {
  return {select(when, a.high, b.high), select(when, a.low, b.low)};
}

inline Value rounded(Pair x) { return x.high + x.low; }

}  // namespace isograd::math
