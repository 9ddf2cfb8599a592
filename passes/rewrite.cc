#include "passes/rewrite.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace isograd {

Graph rewrite(const Graph& graph, const Replace& replace) {
  Graph start{.inputs = graph.inputs, .sources = graph.sources};
  start.nodes.reserve(graph.nodes.size());
  Builder builder(std::move(start));
  std::vector<NodeId> replacement(graph.size());
  std::vector<NodeId> made_until(graph.size());
  for (NodeId old = 0; old < graph.size(); ++old) {
    Node node = graph[old];
    node.sources.clear();
    for (NodeId& operand : node.operands) operand = replacement[operand];
    replacement[old] = replace(builder, old, std::move(node)).id();
    made_until[old] = builder.graph().size();
  }

  Graph result = builder.finish();
  for (NodeId old = 0, made = 0; old < graph.size(); made = made_until[old++]) {
    const std::vector<SourceId>& sources = graph[old].sources;
    if (sources.empty() || replacement[old] < 0) continue;
    // One name for each helper node, and all of them for the replacement, keeps their total linear.
    for (; made < made_until[old]; ++made) result.nodes[made].sources.push_back(sources.front());
    std::vector<SourceId>& merged = result.nodes[replacement[old]].sources;
    merged.insert(merged.end(), sources.begin(), sources.end());
  }
  for (Node& node : result.nodes) {
    std::ranges::sort(node.sources);
    node.sources.erase(std::ranges::unique(node.sources).begin(), node.sources.end());
  }
  result.outputs = graph.outputs;
  result.writes = graph.writes;
  result.checks = graph.checks;
  for_each_root(result, [&](NodeId& id) { id = replacement[id]; });
  return result;
}

Viewed look_through_view(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  return node.op == Op::kView ? Viewed{node.operands[0], node.window} : Viewed{id, Layout::row_major(node.shape)};
}

bool is_whole(const Layout& window, int64_t count) {
  return window.offset == 0 && window.count() == count && window.is_contiguous();
}

Dims order_by_stride(const Layout& layout) {
  Dims order = identity_permutation(layout.rank());
  std::ranges::stable_sort(order, std::greater(), [&](int64_t axis) {
    return layout.shape[axis] == 1 ? std::numeric_limits<int64_t>::max() : std::abs(layout.strides[axis]);
  });
  return order;
}

}  // namespace isograd
