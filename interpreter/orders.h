// The orders in which sums, dots and scans join their terms. These fix the bits; see docs/arithmetic.md.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "ir/layout.h"

namespace isograd::interpreter {

inline constexpr int64_t kSumLanes = 32;
inline constexpr int64_t kSumBlock = 1024;
inline constexpr int64_t kDotChunk = 256;

// The largest power of two below n.
inline size_t split_point(size_t n) { return std::bit_floor(n - 1); }

// tree(p[0..n)) = p[0] if n == 1, else tree(p[0..h)) + tree(p[h..n))
template <typename T, typename Join>
T tree(std::span<const T> p, Join join) {
  if (p.size() == 1) return p[0];
  const size_t h = split_point(p.size());
  return join(tree(p.first(h), join), tree(p.subspan(h), join));
}

// p[0..32*ceil(n/1024)) = +0;  for i in order: p[32*(i/1024) + i%32] += x[i];  tree(p)
template <typename T, typename Next, typename Join>
T sum(int64_t n, Next next_x, T identity, Join join) {
  if (n == 0) return identity;
  std::vector<T> p(kSumLanes * ceil_div(n, kSumBlock), identity);
  for (int64_t i = 0; i < n; ++i) {
    T& partial = p[kSumLanes * (i / kSumBlock) + i % kSumLanes];
    partial = join(partial, next_x());
  }
  return tree<T>(p, join);
}

// p[0..ceil(K/256)) = +0;  for k in order: p[k/256] = fma(a[k], b[k], p[k/256]);  tree(p) + (+0)
template <typename T, typename Next>
T dot(int64_t terms, Next next_a_and_b) {
  if (terms == 0) return T{0};
  std::vector<T> p(ceil_div(terms, kDotChunk), T{0});
  for (int64_t first = 0; first < terms; first += kDotChunk) {
    T partial = 0;
    for (int64_t k = first; k < std::min(first + kDotChunk, terms); ++k) {
      const auto [a, b] = next_a_and_b();
      partial = std::fma(a, b, partial);
    }
    p[first / kDotChunk] = partial;
  }
  return tree<T>(p, std::plus<T>()) + T{0};
}

// Split as tree does;  L = scan(left), R = scan(right);  L followed by (last(L) + R)
template <typename T, typename Join>
void scan(std::span<T> x, Join join) {
  if (x.size() <= 1) return;
  const std::span<T> left = x.first(split_point(x.size()));
  const std::span<T> right = x.subspan(left.size());
  scan(left, join);
  scan(right, join);
  for (T& element : right) element = join(left.back(), element);
}

}  // namespace isograd::interpreter
