#include "passes/recompute_part.h"

#include <map>
#include <utility>

#include "passes/rewrite.h"

namespace isograd {
namespace {

// Bounds the graph's growth, and the depth of the recursion.
constexpr size_t kMostNodes = 32;

class Recomputer {
 public:
  Recomputer(Builder& builder, const Layout& window, const std::vector<bool>& is_shared)
      : builder_(builder), window_(window), is_shared_(is_shared) {}

  // All the values of one formula have their elements in the same order.
  std::optional<Value> part_of(NodeId id) {
    if (const auto known = parts_.find(id); known != parts_.end()) return known->second;
    if (parts_.size() == kMostNodes) return std::nullopt;
    std::optional<Value>& part = parts_[id];
    const auto [base, own] = look_through_view(builder_.graph(), id);
    Node node = builder_.graph()[base];
    if (node.op == Op::kConstant) return part = builder_.constant_bits(node.dtype, node.constant, window_.shape);
    const bool is_shared = std::cmp_less(base, is_shared_.size()) && is_shared_[base];
    const bool would_fuse = !is_shared && is_whole(own, node.count()) && node.op != Op::kCopy;
    if (would_fuse && is_elementwise(node.op)) return part = formula_of(std::move(node));
    const std::optional<Layout> place = compose(window_, own);
    if (!place || (would_fuse && node.op == Op::kGather)) return std::nullopt;
    return part = view(Value(&builder_, base), *place);
  }

 private:
  std::optional<Value> formula_of(Node node) {
    for (NodeId& operand : node.operands) {
      const std::optional<Value> part = part_of(operand);
      if (!part) return std::nullopt;
      operand = part->id();
    }
    node.shape = window_.shape;
    return builder_.add(std::move(node));
  }

  Builder& builder_;
  const Layout& window_;
  const std::vector<bool>& is_shared_;
  std::map<NodeId, std::optional<Value>> parts_;
};

}  // namespace

std::vector<bool> shared_nodes(const Graph& graph) {
  constexpr NodeId kNoUser = -1;
  std::vector<NodeId> user(graph.size(), kNoUser);
  std::vector<bool> is_shared(graph.size());
  const auto base_of = [&](NodeId id) { return graph[id].op == Op::kView ? graph[id].operands[0] : id; };
  for_each_root(graph, [&](NodeId id) { is_shared[base_of(id)] = true; });
  for (NodeId id = 0; id < graph.size(); ++id) {
    for (const NodeId operand : graph[id].operands) {
      const NodeId base = base_of(operand);
      if (graph[id].op == Op::kView && base == operand) continue;
      if (const NodeId earlier = std::exchange(user[base], id); earlier != kNoUser && earlier != id)
        is_shared[base] = true;
    }
  }
  return is_shared;
}

std::optional<Value> recompute_part(Value x, const Layout& window, const std::vector<bool>& is_shared) {
  return Recomputer(x.builder(), window, is_shared).part_of(x.id());
}

}  // namespace isograd
