#include <unordered_map>

#include "passes/graph_passes.h"
#include "passes/rewrite.h"

namespace isograd {
namespace {

class Copier {
 public:
  NodeId copy_of(Builder& builder, NodeId id) {
    const auto [entry, is_new] = copies_.try_emplace(id);
    if (is_new) entry->second = elementwise(Op::kCopy, {Value(&builder, id)}).id();
    return entry->second;
  }

  NodeId in_memory(Builder& builder, NodeId id) {
    const Node node = builder.graph()[id];
    if (node.op == Op::kConstant) {
      const NodeId one = copy_of(builder, builder.constant_bits(node.dtype, node.constant).id());
      return broadcast(Value(&builder, one), node.shape).id();
    }
    const auto [base, window] = look_through_view(builder.graph(), id);
    const Op op = builder.graph()[base].op;
    return op == Op::kIota || op == Op::kConstant ? view(Value(&builder, copy_of(builder, base)), window).id() : id;
  }

 private:
  std::unordered_map<NodeId, NodeId> copies_;
};

}  // namespace

Graph materialise(const Graph& graph, const Target& /*target*/) {
  Copier copier;
  Builder result(rewrite(graph, [&](Builder& builder, NodeId, Node node) {
    if (node.op == Op::kView && builder.graph()[node.operands[0]].op == Op::kView) {
      node.operands[0] = copier.copy_of(builder, node.operands[0]);
    } else if (node.op == Op::kGather || node.op == Op::kArgsort || node.op == Op::kDot) {
      node.operands[0] = copier.in_memory(builder, node.operands[0]);
      if (node.op == Op::kDot) node.operands[1] = copier.in_memory(builder, node.operands[1]);
    }
    return builder.add(std::move(node));
  }));

  // An earlier write may already have changed the input that a later one copies from.
  std::vector<Write> writes = result.graph().writes;
  for (Write& write : writes) {
    if (result.graph()[look_through_view(result.graph(), write.value).base].op == Op::kInput) {
      write.value = copier.copy_of(result, write.value);
    }
  }
  Graph finished = result.finish();
  finished.writes = std::move(writes);
  return finished;
}

}  // namespace isograd
