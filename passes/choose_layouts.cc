#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <ranges>

#include "passes/graph_passes.h"
#include "passes/rewrite.h"
#include "passes/transposition.h"
#include "passes/wanted_layouts.h"

namespace isograd {
namespace {

constexpr int64_t kSmallMatrix = 4096;
constexpr int64_t kManyMatrices = 16;
constexpr int64_t kFewColumns = 4;
constexpr int64_t kRowsToPack = 24;
// A scatter transposes its rows in batches of at least so many, and not at all if fewer than the second share indices.
constexpr int64_t kRowsToTurn = 64;
constexpr int64_t kFewestTurnedRows = 16;
// Cycles for each element, with cold caches.
constexpr double kPackingCycles = 0.5;
constexpr double kStreamingCycles = 0.1;    // Of transposing in registers.
constexpr double kTurningCycles = 1.25;     // Of a result.
constexpr double kRearrangingCycles = 1.5;  // Of an image, whose sides may be too short for whole vectors.
// How much longer a product takes if the broadcast factor is a transposed matrix.
constexpr double kTransposedRowsLoss = 0.04;

// The innermost axis that is longer than 1, or -1.
int64_t inner_axis(const Dims& order, const Dims& shape) {
  for (const int64_t axis : std::views::reverse(order)) {
    if (shape[axis] > 1) return axis;
  }
  return -1;
}

// The innermost axis goes by majority, since it decides whether accesses are contiguous. For the outer axes, following
// a computed operand lets the two fuse, and following the users saves a copy.
Dims vote(const Graph& graph, const NodeIds& voters, const Dims& wanted) {
  const Dims& shape = graph[voters[0]].shape;
  std::vector<Dims> computed;
  std::vector<Dims> given;
  for (const NodeId voter : voters) {
    const auto [base, window] = look_through_view(graph, voter);
    const Op op = graph[base].op;
    if (op == Op::kConstant || op == Op::kIota || !varies_everywhere(window)) continue;
    const bool can_fuse = op != Op::kInput && window.count() == graph[base].count();
    (can_fuse ? computed : given).push_back(order_by_stride(window));
  }
  std::vector<Dims> ballots = std::move(computed);
  if (!wanted.empty()) ballots.push_back(wanted);
  ballots.insert(ballots.end(), given.begin(), given.end());
  if (ballots.empty()) return identity_permutation(rank_of(shape));
  Dims votes(shape.size() + 1);
  for (const Dims& order : ballots) ++votes[inner_axis(order, shape) + 1];
  return *std::ranges::max_element(ballots, {}, [&](const Dims& order) { return votes[inner_axis(order, shape) + 1]; });
}

double real(int64_t value) { return static_cast<double>(value); }

// Rough cycles for each multiply-add of a tile with so many elements, each of which waits for its last one.
double latency_cost(int64_t rows, int64_t columns, int64_t lanes) {
  constexpr int64_t kLatency = 4;
  return real(kLatency) / real(std::min<int64_t>(rows, 12)) / real(std::min(columns, 8 * lanes));
}

// The same as product_cost, where vectors run along an axis of both factors, as in a depthwise convolution's gradient.
double lanewise_cost(const Graph& graph, const Node& node, int axis, int64_t lanes) {
  const int64_t columns = node.shape[axis];
  double cost = std::max(real(round_up(columns, lanes)) / real(columns * lanes), latency_cost(1, columns, lanes) / 2);
  for (const NodeId factor : node.operands) {
    const auto [base, window] = look_through_view(graph, factor);
    if (window.strides[axis] == 1) continue;
    const std::optional<Transposition> moved = make_contiguous(window, axis, graph[base].count());
    if (!moved) return std::numeric_limits<double>::infinity();
    cost += kRearrangingCycles * real(moved->copied.count()) / real(window.count());
  }
  return cost;
}

bool is_scattered(const Layout& factor, int depth_axis) { return along_depth(factor, depth_axis).rank() > 1; }

// Whether, as the broadcast factor, it would have a new cache line at every step, and no copy would mend that.
bool is_slow_to_broadcast(const Graph& graph, NodeId factor, int depth_axis) {
  const auto [base, window] = look_through_view(graph, factor);
  return is_scattered(window, depth_axis) && std::abs(window.strides.back()) >= kFarStride &&
         !make_contiguous(window, window.rank() - 1, graph[base].count());
}

// Rough cycles for each multiply-add, where vectors run along the last axis of `order`: `along` varies there, and
// `across` is broadcast.
double product_cost(const Layout& along, const Layout& across, const Dims& order, int64_t lanes, bool is_slow_across,
                    const Target& target) {
  const int64_t stride = along.strides[order.back()];
  int64_t columns = 1;
  for (const int64_t axis : std::views::reverse(order)) {
    if (along.shape[axis] == 1) continue;
    if (across.strides[axis] != 0 || along.strides[axis] != stride * columns) break;
    columns *= along.shape[axis];
  }
  const int64_t rows = rows_sharing(along, rank_of(order));
  const double waste = real(round_up(columns, lanes)) / real(columns) * (columns <= lanes || rows < 4 ? 1.3 : 1.0);
  const bool is_window = is_scattered(along, rank_of(order));
  const bool is_streamed =
      target.streams_factors && rows <= kMostStreamedRows && along_depth(along, rank_of(order)).strides == Dims{1};
  const double packing = stride == 1 && (rows < kRowsToPack || !is_window) ? 0
                         : is_streamed                                     ? kStreamingCycles
                                                                           : kPackingCycles;
  const Layout across_depth = along_depth(across, rank_of(order));
  const bool has_transposed_rows =
      !is_window && across_depth.rank() == 1 && std::abs(across_depth.strides[0]) >= kFarStride;
  return std::max(waste / real(2 * lanes), latency_cost(rows, columns, lanes)) + packing / real(rows) +
         (has_transposed_rows ? kTransposedRowsLoss : 0) / real(2 * lanes) +
         (is_slow_across ? 0.75 : 0) / real(std::min<int64_t>(columns, 256));
}

// Axes that vectors could run along belong together, so that they can merge.
Dims with_columns_last(const Dims& axes, const Layout& row_factor) {
  Dims order = axes;
  for (const int64_t axis : axes) {
    if (row_factor.strides[axis] == 0) move_axis(order, axis, -1);
  }
  return order;
}

// The result's innermost axis is the one that vectors run along.
Dims product_order(const Graph& graph, const Node& node, const Dims& wanted, const Target& target) {
  const std::array factors = {look_through_view(graph, node.operands[0]), look_through_view(graph, node.operands[1])};
  const Layout& a = factors[0].window;
  const Layout& b = factors[1].window;
  const Dims natural = wanted.empty() ? identity_permutation(node.axis) : wanted;
  const double transposing = kTurningCycles * real(node.count()) / real(a.count());
  Dims best = natural;
  double lowest = std::numeric_limits<double>::infinity();
  for (auto axis = natural.rbegin(); axis != natural.rend(); ++axis) {
    const bool is_along_a = a.strides[*axis] != 0;
    const bool is_along_b = b.strides[*axis] != 0;
    if (node.shape[*axis] == 1 || (!is_along_a && !is_along_b)) continue;
    const size_t side = is_along_a ? 0 : 1;
    const Layout& along = factors[side].window;
    const int64_t stored = graph[factors[side].base].count();
    const auto planes = planes_for_few_rows(along, static_cast<int>(*axis), node.axis, stored);
    const Layout& across = factors[1 - side].window;
    const bool is_natural = *axis == inner_axis(natural, node.shape);
    Dims order = is_natural ? natural : with_columns_last(natural, across);
    move_axis(order, *axis, -1);
    const int64_t lanes = target.vector_bytes / byte_size(node.dtype);
    const bool is_slow = is_slow_to_broadcast(graph, node.operands[1 - side], node.axis);
    const double cost = (is_along_a && is_along_b
                             ? lanewise_cost(graph, node, static_cast<int>(*axis), lanes)
                             : product_cost(planes ? planes->window : along, across, order, lanes, is_slow, target)) +
                        (planes ? kRearrangingCycles * real(stored) / real(along.count()) : 0) +
                        (is_natural ? 0 : transposing);
    if (cost < lowest) std::tie(lowest, best) = std::pair(cost, order);
  }
  return best;
}

class Arranger {
 public:
  Arranger(Builder& builder, Node node) : builder_(builder), node_(std::move(node)) {}

  Value run(const Dims& wanted, const Target& target) {
    const Graph& graph = builder_.graph();
    const Op op = node_.op;
    if (op == Op::kView) return arrange_view(wanted);
    if (info(op).op_class == OpClass::kLoop || op == Op::kCopy || op == Op::kHadamard)
      return builder_.add(std::move(node_));
    if (node_.operands.empty() || node_.count() == 0 || operand(0).count() == 0) return builder_.add(std::move(node_));
    if (op == Op::kDot) return arrange_dot(product_order(graph, node_, wanted, target));
    if (op == Op::kUpdate) return arrange_update(wanted);
    if (op == Op::kReduce) return arrange_reduction(vote(graph, node_.operands, {}), target);
    if (op == Op::kScatter) return arrange(scatter_order(wanted, target));
    if (op == Op::kGather) return arrange(vote(graph, {node_.operands[0]}, {}));
    if (op == Op::kConcatenate && interleaves(wanted, target)) return arrange(wanted);
    NodeIds voters = node_.operands;
    // A thin part says little about the order of the axis that it is joined along, so the largest breaks a tie.
    if (op == Op::kConcatenate)
      std::swap(voters[0], *std::ranges::max_element(voters, {}, [&](NodeId id) { return graph[id].count(); }));
    return arrange(vote(graph, voters, wanted));
  }

 private:
  [[nodiscard]] Value operand(size_t i) const { return {&builder_, node_.operands[i]}; }

  void permute_operand(size_t i, const Dims& order) {
    const Node& source = operand(i).node();
    node_.operands[i] = source.op == Op::kConstant
                            ? builder_.constant_bits(source.dtype, source.constant, permuted(source.shape, order)).id()
                            : permute(operand(i), order).id();
  }

  Value finish(const Dims& order) {
    node_.shape = permuted(node_.shape, order);
    return permute(builder_.add(std::move(node_)), inverse_permutation(order));
  }

  // Moving axes of size 1 changes nothing, and would only hide that two nodes are the same.
  static bool keeps_order(const Dims& order, const Dims& shape) {
    return permuted(Layout::row_major(shape), order).is_contiguous();
  }

  Value arrange(const Dims& order) {
    const bool has_axis = !is_elementwise(node_.op);
    if (keeps_order(order, node_.shape) && (!has_axis || std::ranges::is_sorted(order)))
      return builder_.add(std::move(node_));
    for (size_t i = 0; i < node_.operands.size(); ++i) permute_operand(i, order);
    if (has_axis) node_.axis = static_cast<int>(inverse_permutation(order)[node_.axis]);
    return finish(order);
  }

  // Whether a few computed parts, each one element thick, are wanted side by side. One kernel can store them so.
  [[nodiscard]] bool interleaves(const Dims& wanted, const Target& target) const {
    const Graph& graph = builder_.graph();
    const bool does = !wanted.empty() && inner_axis(wanted, node_.shape) == node_.axis &&
                      node_.shape[node_.axis] <= target.most_interleaved &&
                      std::ranges::all_of(node_.operands, [&](NodeId part) {
                        const auto [base, window] = look_through_view(graph, part);
                        return window.shape[node_.axis] == 1 && is_elementwise(graph[base].op) &&
                               is_whole(permuted(window, wanted), graph[base].count());
                      });
    if (does) target.note(Shortcut::kInterleavedParts);
    return does;
  }

  [[nodiscard]] Dims scatter_order(const Dims& wanted, const Target& target) const {
    const Graph& graph = builder_.graph();
    // Rearranging a large base would cost more than the scatter, and would keep it from happening in place.
    if (operand(0).node().op != Op::kConstant && operand(1).count() < node_.count())
      return vote(graph, {node_.operands[0]}, {});
    Dims order = vote(graph, node_.operands, wanted);
    const Layout index = look_through_view(graph, node_.operands[1]).window;
    if (!target.transposes_fast || inner_axis(order, index.shape) != node_.axis || index.count() < kSmallMatrix ||
        index.count() < node_.count() / 2 || byte_size(node_.dtype) < 4) {
      return order;
    }
    // Along the innermost axis a scatter goes lane by lane, and waits where an index repeats. If rows share their
    // indices, it is faster to transpose them, so that each index moves whole vectors.
    int64_t rows = 1;
    int64_t place = std::ssize(order);
    for (; place > 0 && rows < kRowsToTurn; --place) {
      const int64_t axis = order[place - 1];
      if (axis == node_.axis || index.shape[axis] == 1) continue;
      if (index.strides[axis] != 0) break;
      rows *= index.shape[axis];
    }
    if (rows < kFewestTurnedRows) return order;
    target.note(Shortcut::kTurnedScatter);
    move_axis(order, node_.axis, place);
    return order;
  }

  // Summing columns costs the same few steps for every partial sum, however little it holds. Many small matrices are
  // better summed as strided rows.
  [[nodiscard]] bool has_many_small_columns(const Dims& order) const {
    const Dims shape = permuted(operand(0).shape(), order);
    const int64_t axis = inverse_permutation(order)[node_.axis];
    const int64_t matrix = shape[axis] * row_major_strides(shape)[axis];
    return shape[axis] > kPartialSums && matrix < kSmallMatrix && operand(0).count() / matrix >= kManyMatrices;
  }

  // So are a few long columns, which would leave most of each vector empty.
  [[nodiscard]] bool has_narrow_columns(const Dims& order, const Target& target) const {
    const Dims shape = permuted(operand(0).shape(), order);
    const int64_t axis = inverse_permutation(order)[node_.axis];
    const int64_t columns = row_major_strides(shape)[axis];
    const bool is_narrow = target.transposes_fast && shape[axis] >= kSumChunk && columns > 1 && columns <= kFewColumns;
    if (is_narrow) target.note(Shortcut::kNarrowColumns);
    return is_narrow;
  }

  Value arrange_reduction(Dims order, const Target& target) {
    const int reduced = node_.axis;
    if (has_many_small_columns(order) || has_narrow_columns(order, target)) move_axis(order, reduced, -1);
    permute_operand(0, order);
    node_.axis = static_cast<int>(inverse_permutation(order)[reduced]);
    erase(order, reduced);
    for (int64_t& axis : order) axis -= axis > reduced ? 1 : 0;
    return finish(order);
  }

  // A view of a view that does not compose with it needs a copy between them, which may have any order.
  Value arrange_view(const Dims& wanted) {
    const Node& inner = operand(0).node();
    if (inner.op == Op::kView && !wanted.empty() && node_.count() > 0 && !compose(node_.window, inner.window)) {
      const Dims order = through_view(node_.window, wanted, inner.shape);
      if (const std::optional<Layout> window =
              order.empty() ? std::nullopt : compose(node_.window, stored_in(order, inner.shape))) {
        return view(permute(operand(0), order), *window);
      }
    }
    return view(operand(0), node_.window);
  }

  Value arrange_dot(const Dims& order) {
    Dims with_depth = identity_permutation(operand(0).rank());
    std::ranges::copy(order, with_depth.begin());
    permute_operand(0, with_depth);
    permute_operand(1, with_depth);
    return finish(order);
  }

  Value arrange_update(const Dims& wanted) {
    // A part that is one element thick says nothing about that axis, so the users know better.
    const bool is_thin = std::ranges::count(operand(1).shape(), 1) > std::ranges::count(node_.shape, 1);
    const bool follows_part =
        operand(0).node().op == Op::kConstant && operand(1).rank() == operand(0).rank() && (!is_thin || wanted.empty());
    Dims order = vote(builder_.graph(), {node_.operands[follows_part ? 1 : 0]}, wanted);
    const std::optional<Layout> window = compose(node_.window, stored_in(order, node_.shape));
    if (window && window->is_nested()) {
      node_.window = *window;
    } else {
      order = identity_permutation(rank_of(order));
    }
    permute_operand(0, order);
    return finish(order);
  }

  Builder& builder_;
  Node node_;
};

}  // namespace

Graph choose_layouts(Graph graph, const Target& target) {
  const std::vector<Dims> wanted = wanted_layouts(graph);
  return rewrite(std::move(graph), [&](Builder& builder, NodeId old, Node node) {
    return Arranger(builder, std::move(node)).run(wanted[old], target);
  });
}

}  // namespace isograd
