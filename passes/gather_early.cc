#include <algorithm>
#include <optional>

#include "passes/graph_passes.h"
#include "passes/rewrite.h"

namespace isograd {
namespace {

constexpr int64_t kLeastNarrowing = 8;
constexpr size_t kLongestChain = 4;

bool is_large(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  const NodeId base = node.op == Op::kView ? node.operands[0] : id;
  return graph[base].op != Op::kConstant && graph[base].count() >= node.count();
}

// With a second large operand, two arrays might have to be stored in place of one.
std::optional<NodeId> only_large_operand(const Graph& graph, const Node& node) {
  if (info(node.op).op_class != OpClass::kElementwise) return std::nullopt;
  const auto large = [&](NodeId id) { return is_large(graph, id); };
  if (std::ranges::count_if(node.operands, large) != 1) return std::nullopt;
  return *std::ranges::find_if(node.operands, large);
}

// For each gather, how many elementwise nodes before it are better computed on what it picks.
std::vector<size_t> chain_lengths(const Graph& graph) {
  std::vector<int> uses(graph.size());
  std::vector<bool> is_root(graph.size());
  for_each_root(graph, [&](NodeId id) { is_root[look_through_view(graph, id).base] = true; });
  for (const Node& node : graph.nodes) {
    for (const NodeId operand : node.operands) ++uses[operand];
  }
  std::vector<size_t> lengths(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (node.op != Op::kGather) continue;
    std::optional<NodeId> next = node.operands[0];
    if (uses[*next] > 1 || graph[*next].count() / kLeastNarrowing < node.count()) continue;
    while (lengths[id] < kLongestChain && !is_root[*next] && (next = only_large_operand(graph, graph[*next]))) {
      ++lengths[id];
    }
  }
  return lengths;
}

Value gathered_early(Builder& builder, const Node& original, size_t length) {
  const Value source(&builder, original.operands[0]);
  const Value index(&builder, original.operands[1]);
  const auto pick = [&](NodeId id) {
    const Node& node = builder.graph()[id];
    if (node.op == Op::kConstant) return builder.constant_bits(node.dtype, node.constant, original.shape).id();
    return gather(Value(&builder, id), index, original.axis).id();
  };
  NodeIds chain = {source.id()};
  while (chain.size() <= length) chain.push_back(*only_large_operand(builder.graph(), builder.graph()[chain.back()]));
  NodeId picked = pick(chain.back());
  for (size_t link = length; link > 0; --link) {
    Node node = builder.graph()[chain[link - 1]];
    node.shape = original.shape;
    for (NodeId& operand : node.operands) operand = operand == chain[link] ? picked : pick(operand);
    picked = builder.add(std::move(node)).id();
  }
  // A bad index reads 0, which the chain has not kept.
  const Value is_valid = (index >= 0) & (index < source.size(original.axis));
  return select(is_valid, Value(&builder, picked), builder.constant_bits(original.dtype, 0, original.shape));
}

}  // namespace

Graph gather_early(Graph graph, const Target& target) {
  const std::vector<size_t> lengths = chain_lengths(graph);
  if (std::ranges::count(lengths, 0) == graph.size()) return graph;
  target.note(Shortcut::kGatherEarly);
  const auto replace = [&](Builder& builder, NodeId old, Node node) {
    return lengths[old] > 0 ? gathered_early(builder, node, lengths[old]) : builder.add(std::move(node));
  };
  return remove_dead_code(rewrite(std::move(graph), replace), target);
}

}  // namespace isograd
