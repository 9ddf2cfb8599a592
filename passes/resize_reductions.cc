#include <array>
#include <bit>
#include <optional>

#include "passes/graph_passes.h"
#include "passes/recompute_part.h"
#include "passes/rewrite.h"
#include "passes/write_out.h"

namespace isograd {
namespace {

constexpr int64_t kLongDot = 16 * kDotChunk;
constexpr int64_t kFewestDotsInVector = 4;
constexpr int64_t kLongRow = 32768;
constexpr int64_t kRowsForThreads = 32;

// Pieces of a power of two of chunks are subtrees of the whole sum, and so few that summing them is the rest of it.
std::optional<Value> split_row(const Node& node, Value x, const std::vector<bool>& is_shared, const Target& target) {
  const int64_t length = x.size(node.axis);
  if (x.count() == 0 || length < kLongRow || node.count() >= kRowsForThreads ||
      row_major_strides(x.shape())[node.axis] != 1)
    return std::nullopt;
  target.note(Shortcut::kSplitRow);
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

}  // namespace

Graph resize_reductions(Graph graph, const Target& target) {
  TermBudget budget(graph);
  const std::vector<bool> was_shared = shared_nodes(graph);
  std::vector<bool> is_shared;
  return rewrite(std::move(graph), [&](Builder& builder, NodeId old, Node node) {
    std::optional<Value> resized = write_out(builder, node, budget, target);
    if (!resized && node.op == Op::kReduce)
      resized = split_row(node, Value(&builder, node.operands[0]), is_shared, target);
    if (!resized && is_float_product(node)) resized = split_dot(builder, node, target);
    const Value result = resized ? *resized : builder.add(std::move(node));
    is_shared.resize(builder.graph().size());
    if (was_shared[old]) is_shared[look_through_view(builder.graph(), result.id()).base] = true;
    return result;
  });
}

}  // namespace isograd
