// A sum of integers is the same in any order and by any identity, so each target may take its fastest way. What this
// pass leaves has one axis of depth, a multiple of the target's `depth_bytes`, and one of these forms:
//
//   i8 by i8, or u8 by i8, into i32
//   i16 by i16 into i32
//   i16 by i16 into i64, where any kTermsInPairChunk terms fit an i32
//
// An i32 total may wrap only if the original does. Factors that are too large for these are split into digits.
#include <limits>
#include <optional>
#include <tuple>

#include "passes/graph_passes.h"
#include "passes/ranges.h"
#include "passes/rewrite.h"

namespace isograd {
namespace {

using enum DType;
using Bytes = IntegerTarget::Bytes;

constexpr int64_t kLargestTotal = std::numeric_limits<int32_t>::max();
// Digits run from -64 to 63, so that the sum of two fits a byte as well.
constexpr int kDigitBits = 7;
constexpr int64_t kHalfBase = 1 << (kDigitBits - 1);

// It has a size of 1 along the axes where it is broadcast, and the depth last. Its type is any that holds the range.
struct Factor {
  Value value;
  Range range;

  [[nodiscard]] int last() const { return value.rank() - 1; }
  [[nodiscard]] int64_t depth() const { return value.size(last()); }
  [[nodiscard]] bool is_bytes() const { return range.is_within(range_of(kI8)); }
};

struct Digits {
  Factor high;
  Factor low;

  [[nodiscard]] Factor sum() const {
    return {high.value + low.value, {high.range.low + low.range.low, high.range.high + low.range.high}};
  }
};

Digits digits_of(const Factor& x) {
  const Value raised = convert(x.value, kI32) + kHalfBase;
  return {{raised >> kDigitBits, {(x.range.low + kHalfBase) >> kDigitBits, (x.range.high + kHalfBase) >> kDigitBits}},
          {(raised & (2 * kHalfBase - 1)) - kHalfBase, {-kHalfBase, kHalfBase - 1}}};
}

Factor factor_of(Builder& builder, NodeId operand, int depth_axis) {
  auto [base, window] = look_through_view(builder.graph(), operand);
  const bool is_constant = builder.graph()[base].op == Op::kConstant;
  for (int axis = 0; axis < depth_axis; ++axis) {
    if (window.strides[axis] == 0 || is_constant) window.shape[axis] = 1;
  }
  Dims shape(window.shape.begin(), window.shape.begin() + depth_axis);
  shape.push_back(window.count() / element_count(shape));
  return {reshape(view(Value(&builder, base), window), shape), range_of(builder.graph(), base)};
}

Value with_depth(Value x, int64_t depth) {
  Dims after(x.rank());
  after.back() = depth - x.shape().back();
  return after.back() == 0 ? x : pad(x, Dims(x.rank()), after, 0);
}

class Multiplier {
 public:
  Multiplier(const Target& target, DType total) : target_(target), total_(total) {}

  [[nodiscard]] Value product(const Factor& a, const Factor& b) const {
    const bool are_bytes = a.is_bytes() && b.is_bytes();
    // A product of few rows waits for memory, so its large factor stays as it lies.
    const bool is_thin = target_.streams_factors && std::min(rows(a, b), rows(b, a)) <= kMostStreamedRows;
    if (are_bytes && (is_thin || units_.bytes != Bytes::kSlow)) return of_bytes(a, b, is_thin);
    const bool takes_pairs = units_.has_pairs || is_thin;
    if (takes_pairs && fits(a, b, std::min(a.depth(), kTermsInPairChunk))) {
      if (are_bytes) target_.note(Shortcut::kWidenedBytes);
      if (!fits(a, b, a.depth())) target_.note(Shortcut::kWideTotals);
      return unit_product(convert(a.value, kI16), convert(b.value, kI16), fits(a, b, a.depth()) ? kI32 : kI64);
    }
    if (const std::optional<Value> result = takes_pairs ? std::nullopt : by_karatsuba(a, b)) return *result;
    // For pairs either factor will do, and splitting the shorter one costs less.
    const bool splits_first =
        takes_pairs && !a.is_bytes() && !b.is_bytes() ? a.value.count() <= b.value.count() : !a.is_bytes();
    return splits_first ? by_digits(a, b, is_thin) : by_digits(b, a, is_thin);
  }

 private:
  // How many rows of `a` meet each row of `b`.
  static int64_t rows(const Factor& a, const Factor& b) {
    int64_t count = 1;
    for (int axis = 0; axis < a.last(); ++axis) count *= b.value.size(axis) == 1 ? a.value.size(axis) : 1;
    return count;
  }

  static int64_t most_terms(const Factor& a, const Factor& b) {
    return kLargestTotal / std::max<int64_t>(a.range.magnitude() * b.range.magnitude(), 1);
  }

  [[nodiscard]] bool fits(const Factor& a, const Factor& b, int64_t terms) const {
    return total_ == kI32 || terms <= most_terms(a, b);
  }

  [[nodiscard]] Value padded(Value x) const {
    return with_depth(x, round_up(x.shape().back(), units_.depth_bytes / byte_size(x.dtype())));
  }

  [[nodiscard]] Value unit_product(Value a, Value b, DType total) const {
    return convert(dot(padded(a), padded(b), 1, total), total_);
  }

  [[nodiscard]] Value of_bytes(const Factor& a, const Factor& b, bool is_thin) const {
    if (!fits(a, b, a.depth())) return in_parts(a, b);
    if (byte_size(a.value.dtype()) == 2) target_.note(Shortcut::kProvedBytes);
    if (is_thin || units_.bytes == Bytes::kSigned)
      return unit_product(convert(a.value, kI8), convert(b.value, kI8), kI32);
    // (x + 128) y - 128 y, where the sums may wrap since the result does not. Raising x copies it, so it is the
    // shorter.
    target_.note(Shortcut::kUnsignedBytes);
    const auto& [x, y] = a.value.count() <= b.value.count() ? std::tie(a.value, b.value) : std::tie(b.value, a.value);
    const Value raised = dot(padded(convert(x, kU8) ^ 0x80), padded(convert(y, kI8)), 1, kI32);
    return convert(raised - (reduce(Op::kAdd, convert(y, kI32), {a.last()}) << 7), total_);
  }

  [[nodiscard]] Value in_parts(const Factor& a, const Factor& b) const {
    target_.note(Shortcut::kDepthInParts);
    const int64_t parts = ceil_div(a.depth(), most_terms(a, b) / units_.depth_bytes * units_.depth_bytes);
    const int64_t depth = round_up(ceil_div(a.depth(), parts), units_.depth_bytes);
    const auto split = [&](const Factor& x) {
      Dims shape = x.value.shape();
      shape.back() = parts;
      shape.push_back(depth);
      return Factor{reshape(with_depth(x.value, parts * depth), shape), x.range};
    };
    return reduce(Op::kAdd, product(split(a), split(b)), {a.last()});
  }

  // Three products of bytes in place of four.
  [[nodiscard]] std::optional<Value> by_karatsuba(const Factor& a, const Factor& b) const {
    const auto has_two_digits = [](const Factor& x) {
      return !x.is_bytes() && x.range.magnitude() < (2 * kHalfBase - 1) * kHalfBase;
    };
    if (!has_two_digits(a) || !has_two_digits(b)) return std::nullopt;
    target_.note(Shortcut::kKaratsuba);
    const Digits x = digits_of(a);
    const Digits y = digits_of(b);
    const Value high = product(x.high, y.high);
    const Value low = product(x.low, y.low);
    return (((high << kDigitBits) + (product(x.sum(), y.sum()) - high - low)) << kDigitBits) + low;
  }

  [[nodiscard]] Value by_digits(const Factor& split, const Factor& other, bool is_thin) const {
    target_.note(Shortcut::kDigits);
    const auto [high, low] = digits_of(split);
    // As rows of one product, the digits share one pass over the other factor.
    for (int axis = split.last() - 1; is_thin && axis >= 0; --axis) {
      const int64_t size = split.value.size(axis);
      if (other.value.size(axis) != 1 || size > kMostStreamedRows) continue;
      target_.note(Shortcut::kStackedDigits);
      const Range range{std::min(high.range.low, low.range.low), std::max(high.range.high, low.range.high)};
      const Value both = product({concatenate({high.value, low.value}, axis), range}, other);
      return (slice(both, axis, 0, size) << kDigitBits) + slice(both, axis, size, size);
    }
    const Value upper = product(high, other) << kDigitBits;
    return upper + product(low, other);
  }

  const Target& target_;
  const IntegerTarget& units_ = target_.integers;
  DType total_;
};

}  // namespace

Graph integer_products(Graph graph, const Target& target) {
  if (std::ranges::none_of(graph.nodes, is_integer_product)) return graph;
  Graph result = rewrite(std::move(graph), [&](Builder& builder, NodeId, Node node) {
    if (!is_integer_product(node)) return builder.add(std::move(node));
    if (builder.graph()[node.operands[0]].count() == 0) return builder.constant(node.dtype, 0, node.shape);
    const Factor a = factor_of(builder, node.operands[0], node.axis);
    const Factor b = factor_of(builder, node.operands[1], node.axis);
    return broadcast(Multiplier(target, node.dtype).product(a, b), node.shape);
  });
  return remove_dead_code(simplify(std::move(result), target), target);
}

}  // namespace isograd
