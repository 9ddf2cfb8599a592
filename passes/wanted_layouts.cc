#include "passes/wanted_layouts.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "passes/rewrite.h"

namespace isograd {
namespace {

// An input cannot change its layout, so what is combined with it, or with a formula of it, had better follow.
std::vector<Dims> orders_from_inputs(const Graph& graph) {
  std::vector<Dims> orders(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (!is_elementwise(graph[id].op) && graph[id].op != Op::kConcatenate) continue;
    for (const NodeId operand : graph[id].operands) {
      const auto [base, window] = look_through_view(graph, operand);
      if (graph[base].op == Op::kInput && varies_everywhere(window)) {
        orders[id] = order_by_stride(window);
        break;
      }
      if (orders[id].empty()) orders[id] = orders[operand];
    }
  }
  return orders;
}

bool takes_whole_rows(const Node& node) {
  return node.op == Op::kHadamard || (node.op == Op::kArgsort && node.axis + 1 == rank_of(node.shape));
}

Dims order_of_updated_part(const Node& node, const Dims& whole) {
  if (node.op != Op::kUpdate || whole.empty() || node.window.count() == 0) return {};
  const std::optional<Layout> place = compose(node.window, stored_in(whole, node.shape));
  return place ? order_by_stride(*place) : Dims();
}

}  // namespace

Dims through_view(const Layout& window, const Dims& wanted, const Dims& source_shape) {
  const Dims place = inverse_permutation(wanted);
  const Dims weights = row_major_strides(source_shape);
  Dims keys(source_shape.size(), -1);
  for (int source = 0; source < rank_of(source_shape); ++source) {
    if (source_shape[source] == 1) continue;
    for (int axis = 0; axis < window.rank(); ++axis) {
      const int64_t stride = std::abs(window.strides[axis]);
      if (stride != 0 && stride <= weights[source] && weights[source] / stride < window.shape[axis]) {
        keys[source] = place[axis];
      }
    }
    if (keys[source] < 0) return {};
  }
  Dims order = identity_permutation(rank_of(source_shape));
  std::ranges::sort(order, {}, [&](int64_t axis) { return std::pair(keys[axis], axis); });
  return order;
}

Layout stored_in(const Dims& order, const Dims& shape) {
  return permuted(Layout::row_major(permuted(shape, order)), inverse_permutation(order));
}

bool varies_everywhere(const Layout& layout) {
  for (int axis = 0; axis < layout.rank(); ++axis) {
    if (layout.shape[axis] > 1 && layout.strides[axis] == 0) return false;
  }
  return true;
}

std::vector<Dims> wanted_layouts(const Graph& graph) {
  const std::vector<Dims> inherited = orders_from_inputs(graph);
  std::vector<Dims> wanted(graph.size());
  const auto want = [&](NodeId id, Dims order) {
    if (!order.empty()) wanted[id] = std::move(order);
  };
  const auto want_row_major = [&](NodeId id) { want(id, identity_permutation(rank_of(graph[id].shape))); };
  for (const Output& output : graph.outputs) want_row_major(output.value);
  for (const Write& write : graph.writes) want(write.value, order_by_stride(write.window));

  for (NodeId id = graph.size() - 1; id >= 0; --id) {
    const Node& node = graph[id];
    if (node.op == Op::kView) {
      const NodeId source = node.operands[0];
      // Two views in a row need a copy, unless the first one turns out to be contiguous.
      if (graph[source].op == Op::kView && varies_everywhere(graph[source].window)) {
        want_row_major(source);
      } else if (!wanted[id].empty()) {
        want(source, through_view(node.window, wanted[id], graph[source].shape));
      }
    } else if ((is_elementwise(node.op) && node.op != Op::kCopy) || node.op == Op::kConcatenate) {
      const Dims order = wanted[id].empty() ? inherited[id] : wanted[id];
      for (const NodeId operand : node.operands) want(operand, order);
    } else if (takes_whole_rows(node)) {
      want_row_major(node.operands[0]);
    } else if (node.op == Op::kUpdate || node.op == Op::kScatter) {
      want(node.operands[0], wanted[id]);
      want(node.operands[1], order_of_updated_part(node, wanted[id]));
    }
  }
  return wanted;
}

}  // namespace isograd
