#include "passes/write_out.h"

#include <algorithm>
#include <vector>

#include "ir/math/scalar.h"
#include "passes/rewrite.h"
#include "passes/transposition.h"

namespace isograd {
namespace {

// Along the contiguous axis, written-out terms need strided loads, which pay only for the shortest rows.
constexpr int64_t kShortRow = 8;
constexpr int64_t kShortDot = 4;

// That makes a NaN canonical, and a sum of -0 positive.
Value joined_to_identity(Op combiner, Value x) {
  return elementwise(combiner, {x, x.builder().constant_bits(x.dtype(), identity_of(combiner, x.dtype()), x.shape())});
}

// With no more terms than partial sums, `sum` is just their tree.
std::optional<Value> write_out_reduction(const Node& node, Value x, TermBudget& budget, const Target& target) {
  const int64_t length = x.size(node.axis);
  const bool is_row = row_major_strides(x.shape())[node.axis] == 1;
  if (x.count() == 0 || length > (is_row ? kShortRow : kPartialSums) || !budget.spend(length - 1)) return std::nullopt;
  target.note(Shortcut::kWrittenOut);
  std::vector<Value> terms(length);
  for (int64_t i = 0; i < std::ssize(terms); ++i) terms[i] = reshape(slice(x, node.axis, i, 1), node.shape);
  for (size_t step = 1; step < terms.size(); step *= 2) {
    for (size_t i = 0; i + step < terms.size(); i += 2 * step) {
      terms[i] = elementwise(node.combiner, {terms[i], terms[i + step]});
    }
  }
  if (node.combiner != Op::kAdd && terms.size() > 1) return terms[0];
  return joined_to_identity(node.combiner, terms[0]);
}

// A short line would leave most of a vector empty.
std::optional<Value> write_out_scan(const Node& node, Value x, TermBudget& budget, const Target& target) {
  const int64_t length = x.size(node.axis);
  if (x.count() == 0 || length > kShortRow || row_major_strides(x.shape())[node.axis] != 1 ||
      x.count() / length < kPartialSums || !budget.spend(2 * length)) {
    return std::nullopt;
  }
  target.note(Shortcut::kWrittenOutScan);
  std::vector<Value> prefixes(length);
  for (int64_t i = 0; i < length; ++i) prefixes[i] = slice(x, node.axis, i, 1);
  for (int64_t half = 1; half < length; half *= 2) {
    for (int64_t i = half; i < length; ++i) {
      if ((i & half) != 0) prefixes[i] = elementwise(node.combiner, {prefixes[i / half * half - 1], prefixes[i]});
    }
  }
  for (Value& prefix : prefixes) prefix = joined_to_identity(node.combiner, prefix);
  return concatenate(prefixes, node.axis);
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

// A product's loops take about 400 cycles to start on each matrix of a batch. Written out, an FMA takes about one.
bool is_batch_of_small_matrices(const Graph& graph, const Node& node, int64_t depth, const Target& target) {
  constexpr int64_t kMostVectorFmas = 400;
  constexpr int64_t kFewestMatrices = 32;
  const Layout a = look_through_view(graph, node.operands[0]).window;
  const Layout b = look_through_view(graph, node.operands[1]).window;
  // A transposed factor is copied first, which takes longer than a product's packing.
  constexpr int64_t kMostTransposed = 256;
  const bool is_transposed = a.strides[node.axis - 1] > 1 || b.strides[node.axis - 1] > 1;
  if (is_transposed && (depth > kFarStride || depth * node.shape.back() > kMostTransposed)) return false;
  int64_t matrices = 1;
  for (int axis = 0; axis < node.axis; ++axis)
    matrices *= a.strides[axis] != 0 && b.strides[axis] != 0 ? node.shape[axis] : 1;
  const int64_t vectors =
      node.count() / node.shape.back() * ceil_div(node.shape.back(), target.vector_bytes / byte_size(node.dtype));
  return target.streams_factors && matrices >= kFewestMatrices && vectors / matrices * depth <= kMostVectorFmas;
}

// Whether a factor's rows fill cache lines. Its terms would then be loaded lane by lane, where a product transposes
// them.
bool has_long_rows(const Graph& graph, const Node& node) {
  return node.axis > 0 && std::ranges::any_of(node.operands, [&](NodeId factor) {
           const Layout window = look_through_view(graph, factor).window;
           const Layout depth = along_depth(window, node.axis);
           return depth.strides == Dims{1} && depth.count() >= kFarStride &&
                  window.strides[node.axis - 1] >= depth.count();
         });
}

std::optional<Value> write_out_dot(Builder& builder, const Node& node, TermBudget& budget, const Target& target) {
  const Value a(&builder, node.operands[0]);
  const Value b(&builder, node.operands[1]);
  if (a.count() == 0) return std::nullopt;
  const int64_t depth = a.count() / node.count();
  if (depth > kPartialSums) return std::nullopt;
  const Graph& graph = builder.graph();
  const bool is_tiled = reuses_both_factors(graph, node);
  const bool is_batch = is_tiled && depth > kShortDot && is_batch_of_small_matrices(graph, node, depth, target);
  const bool pays = is_tiled ? depth <= kShortDot || is_batch : !(target.streams_factors && has_long_rows(graph, node));
  if (!pays || !budget.spend(depth - 1)) return std::nullopt;
  if (is_batch) target.note(Shortcut::kSmallMatrices);
  Layout term = Layout::row_major(a.shape());
  term.shape.resize(node.axis);
  term.strides.resize(node.axis);
  Value total = builder.constant(node.dtype, 0, node.shape);
  for (; term.offset < depth; ++term.offset) total = fma(view(a, term), view(b, term), total);
  return total + 0.0;
}

// Where each lane has an index of its own, a few selects are faster than its own load.
std::optional<Value> write_out_gather(Builder& builder, const Node& node, TermBudget& budget, const Target& target) {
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

std::optional<Value> write_out(Builder& builder, const Node& node, TermBudget& budget, const Target& target) {
  if (node.op == Op::kReduce) return write_out_reduction(node, Value(&builder, node.operands[0]), budget, target);
  if (node.op == Op::kScan) return write_out_scan(node, Value(&builder, node.operands[0]), budget, target);
  if (node.op == Op::kGather) return write_out_gather(builder, node, budget, target);
  return is_float_product(node) ? write_out_dot(builder, node, budget, target) : std::nullopt;
}

}  // namespace isograd
