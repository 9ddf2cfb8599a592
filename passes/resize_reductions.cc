#include <array>
#include <bit>
#include <optional>

#include "ir/math/scalar.h"
#include "passes/graph_passes.h"
#include "passes/recompute_part.h"
#include "passes/rewrite.h"

namespace isograd {
namespace {

// Along the contiguous axis, written-out terms need strided loads, which pay only for the shortest rows.
constexpr int64_t kShortRow = 8;
constexpr int64_t kShortDot = 4;
constexpr int64_t kLongDot = 16 * kDotChunk;
constexpr int64_t kFewestDotsInVector = 4;
constexpr int64_t kLongRow = 32768;
constexpr int64_t kRowsForThreads = 32;

// Bounds the terms that are written out, so that a graph grows by no more than a constant factor.
class Budget {
 public:
  explicit Budget(const Graph& graph) : terms_(kTermsForAnyGraph + graph.size()) {}

  bool spend(int64_t terms) {
    if (terms > terms_) return false;
    terms_ -= terms;
    return true;
  }

 private:
  static constexpr int64_t kTermsForAnyGraph = 8192;
  int64_t terms_;
};

// With no more terms than partial sums, `sum` is just their tree.
Value write_out_reduction(const Node& node, Value x) {
  std::vector<Value> terms(x.size(node.axis));
  for (int64_t i = 0; i < std::ssize(terms); ++i) terms[i] = reshape(slice(x, node.axis, i, 1), node.shape);
  for (size_t step = 1; step < terms.size(); step *= 2) {
    for (size_t i = 0; i + step < terms.size(); i += 2 * step) {
      terms[i] = elementwise(node.combiner, {terms[i], terms[i + step]});
    }
  }
  if (node.combiner != Op::kAdd && terms.size() > 1) return terms[0];
  const Value identity = x.builder().constant_bits(node.dtype, identity_of(node.combiner, node.dtype), node.shape);
  return elementwise(node.combiner, {terms[0], identity});
}

// Pieces of a power of two of chunks are subtrees of the whole sum, and so few that summing them is the rest of it.
Value split_row(const Node& node, Value x, const std::vector<bool>& is_shared, const Target& target) {
  const int64_t length = x.size(node.axis);
  const auto chunks = static_cast<uint64_t>(ceil_div(length, kSumChunk * kPartialSums));
  const int64_t piece = kSumChunk * static_cast<int64_t>(std::bit_ceil(chunks));
  const int64_t whole = length / piece;
  const int64_t rows = node.count();
  const std::array<Layout, 2> windows = {Layout{{rows, whole, piece}, {length, piece, 1}},
                                         Layout{{rows, 1, length % piece}, {length, piece, 1}, whole * piece}};
  Value totals;
  if (length % piece == 0) {
    totals = reduce(node.combiner, view(x, windows[0]), {2});
  } else {
    const std::optional<Value> pieces = recompute_part(x, windows[0], is_shared);
    const std::optional<Value> rest = recompute_part(x, windows[1], is_shared);
    const bool is_recomputed = pieces && rest && is_elementwise(rest->node().op);
    if (is_recomputed) target.note(Shortcut::kRecomputedPieces);
    const Value first = reduce(node.combiner, is_recomputed ? *pieces : view(x, windows[0]), {2});
    totals = concatenate({first, reduce(node.combiner, is_recomputed ? *rest : view(x, windows[1]), {2})}, 1);
  }
  return reshape(reduce(node.combiner, totals, {1}), node.shape);
}

std::optional<Value> resize_reduction(const Node& node, Value x, Budget& budget, const std::vector<bool>& is_shared,
                                      const Target& target) {
  const int64_t length = x.size(node.axis);
  if (x.count() == 0) return std::nullopt;
  const bool is_row = row_major_strides(x.shape())[node.axis] == 1;
  if (length <= (is_row ? kShortRow : kPartialSums) && budget.spend(length - 1)) {
    target.note(Shortcut::kWrittenOut);
    return write_out_reduction(node, x);
  }
  if (is_row && length >= kLongRow && node.count() < kRowsForThreads) {
    target.note(Shortcut::kSplitRow);
    return split_row(node, x, is_shared, target);
  }
  return std::nullopt;
}

// Register tiles gain only where each factor is constant along some axis of the result.
bool reuses_both_factors(const Graph& graph, const Node& node) {
  for (const NodeId factor : node.operands) {
    const Layout window = look_through_view(graph, factor).window;
    bool is_reused = false;
    for (int axis = 0; axis < node.axis; ++axis) is_reused |= window.strides[axis] == 0 && window.shape[axis] > 1;
    if (!is_reused) return false;
  }
  return true;
}

std::optional<Value> write_out_dot(Builder& builder, const Node& node, Budget& budget) {
  const Value a(&builder, node.operands[0]);
  const Value b(&builder, node.operands[1]);
  if (a.count() == 0) return std::nullopt;
  const int64_t depth = a.count() / node.count();
  if (depth > (reuses_both_factors(builder.graph(), node) ? kShortDot : kPartialSums) || !budget.spend(depth - 1))
    return std::nullopt;
  Layout term = Layout::row_major(a.shape());
  term.shape.resize(node.axis);
  term.strides.resize(node.axis);
  Value total = builder.constant(node.dtype, 0, node.shape);
  for (; term.offset < depth; ++term.offset) total = fma(view(a, term), view(b, term), total);
  return total + 0.0;
}

// One element's sum is a single chain of FMAs for each chunk, so only its chunks can fill vectors and threads. Their
// totals are then summed in groups of no more than the partial sums, which is their tree.
std::optional<Value> split_dot(Builder& builder, const Node& node, const Target& target) {
  const int64_t rows = node.count();
  if (rows == 0 || rows >= kFewestDotsInVector) return std::nullopt;
  const int64_t depth = builder.graph()[node.operands[0]].count() / rows;
  if (depth < kLongDot) return std::nullopt;
  std::array<Value, 2> factors;
  for (size_t side = 0; side < factors.size(); ++side) {
    const Layout window = look_through_view(builder.graph(), node.operands[side]).window;
    if (!compose(Layout::row_major({rows, depth}), window)) return std::nullopt;
    factors[side] = reshape(Value(&builder, node.operands[side]), {rows, depth});
  }
  target.note(Shortcut::kSplitDot);
  const auto chunks_of = [&](int64_t start, int64_t count, int64_t length) {
    const auto part = [&](Value x) { return reshape(slice(x, 1, start, count * length), {rows, count, length}); };
    return dot(part(factors[0]), part(factors[1]), 1);
  };
  const int64_t whole = depth / kDotChunk;
  Value totals = chunks_of(0, whole, kDotChunk);
  if (depth % kDotChunk != 0) totals = concatenate({totals, chunks_of(whole * kDotChunk, 1, depth % kDotChunk)}, 1);
  while (totals.size(1) > 1) {
    const int64_t groups = ceil_div(totals.size(1), kPartialSums);
    totals = pad(totals, {0, 0}, {0, groups * kPartialSums - totals.size(1)}, 0);
    totals = reduce(Op::kAdd, reshape(totals, {rows, groups, kPartialSums}), {2});
  }
  return reshape(totals, node.shape);
}

// Where each lane has an index of its own, a few selects are faster than its own load.
std::optional<Value> write_out_gather(Builder& builder, const Node& node, Budget& budget, const Target& target) {
  const Value x(&builder, node.operands[0]);
  const Value index(&builder, node.operands[1]);
  const int last = x.rank() - 1;
  if (node.axis == last || x.size(node.axis) > kShortRow || x.size(last) < kPartialSums ||
      look_through_view(builder.graph(), index.id()).window.strides[last] == 0 || !budget.spend(x.size(node.axis))) {
    return std::nullopt;
  }
  target.note(Shortcut::kGatherBySelects);
  Value result = builder.constant_bits(node.dtype, 0, node.shape);
  for (int64_t i = 0; i < x.size(node.axis); ++i) result = select(eq(index, i), slice(x, node.axis, i, 1), result);
  return result;
}

}  // namespace

Graph resize_reductions(Graph graph, const Target& target) {
  Budget budget(graph);
  const std::vector<bool> was_shared = shared_nodes(graph);
  std::vector<bool> is_shared;
  return rewrite(std::move(graph), [&](Builder& builder, NodeId old, Node node) {
    std::optional<Value> resized;
    if (node.op == Op::kReduce)
      resized = resize_reduction(node, Value(&builder, node.operands[0]), budget, is_shared, target);
    if (is_float_product(node)) resized = write_out_dot(builder, node, budget);
    if (is_float_product(node) && !resized) resized = split_dot(builder, node, target);
    if (node.op == Op::kGather) resized = write_out_gather(builder, node, budget, target);
    const Value result = resized ? *resized : builder.add(std::move(node));
    is_shared.resize(builder.graph().size());
    if (was_shared[old]) is_shared[look_through_view(builder.graph(), result.id()).base] = true;
    return result;
  });
}

}  // namespace isograd
