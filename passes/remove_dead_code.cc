#include "passes/graph_passes.h"
#include "passes/rewrite.h"

namespace isograd {

Graph remove_dead_code(Graph graph, const Target& /*target*/) {
  std::vector<bool> is_live(graph.size());
  for_each_root(graph, [&](NodeId id) { is_live[id] = true; });
  for (NodeId id = graph.size() - 1; id >= 0; --id) {
    if (!is_live[id]) continue;
    for (const NodeId operand : graph[id].operands) is_live[operand] = true;
  }
  return rewrite(std::move(graph), [&](Builder& builder, NodeId old, Node node) {
    if (is_live[old]) return builder.add(std::move(node));
    return node.op == Op::kView ? Value(&builder, node.operands[0]) : Value();
  });
}

}  // namespace isograd
