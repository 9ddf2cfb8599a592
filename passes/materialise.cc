#include <unordered_map>

#include "passes/graph_passes.h"
#include "passes/rewrite.h"

namespace isograd {
namespace {

// A factor that is used this often is worth a copy in the order that the product reads it.
constexpr int64_t kReuseToRearrange = 128;

class Copier {
 public:
  NodeId copy_of(Builder& builder, NodeId id) {
    const auto [entry, is_new] = copies_.try_emplace(id);
    if (is_new) entry->second = elementwise(Op::kCopy, {Value(&builder, id)}).id();
    return entry->second;
  }

  NodeId in_memory(Builder& builder, NodeId id) {
    if (builder.graph()[id].op == Op::kConstant) {
      const Node node = builder.graph()[id];
      const NodeId one = copy_of(builder, builder.constant_bits(node.dtype, node.constant).id());
      return broadcast(Value(&builder, one), node.shape).id();
    }
    const auto [base, window] = look_through_view(builder.graph(), id);
    const Op op = builder.graph()[base].op;
    return op == Op::kIota || op == Op::kConstant ? view(Value(&builder, copy_of(builder, base)), window).id() : id;
  }

  // Register tiles read the factor that is constant along the result's last axis one element at a time. If its depth is
  // scattered, as a convolution's weights are, each would be in a cache line of its own.
  NodeId with_compact_depth(Builder& builder, NodeId factor, int depth_axis) {
    const auto [base, window] = look_through_view(builder.graph(), factor);
    if (depth_axis == 0 || window.strides[depth_axis - 1] != 0) return factor;
    const Layout depth = Layout{Dims(window.shape.begin() + depth_axis, window.shape.end()),
                                Dims(window.strides.begin() + depth_axis, window.strides.end())}
                             .collapsed();
    Layout distinct = window;
    for (int axis = 0; axis < depth_axis; ++axis) {
      if (window.strides[axis] == 0) distinct.shape[axis] = 1;
    }
    if (depth.rank() < 2 || depth.strides.back() == 1 || !distinct.is_nested() ||
        window.count() / kReuseToRearrange < distinct.count()) {
      return factor;
    }
    const NodeId compact = copy_of(builder, view(Value(&builder, base), distinct).id());
    return broadcast(Value(&builder, compact), window.shape).id();
  }

 private:
  std::unordered_map<NodeId, NodeId> copies_;
};

}  // namespace

Graph materialise(Graph graph, const Target& /*target*/) {
  Copier copier;
  Builder result(rewrite(std::move(graph), [&](Builder& builder, NodeId, Node node) {
    if (node.op == Op::kView && builder.graph()[node.operands[0]].op == Op::kView) {
      node.operands[0] = copier.copy_of(builder, node.operands[0]);
    } else if (node.op == Op::kGather || node.op == Op::kArgsort) {
      node.operands[0] = copier.in_memory(builder, node.operands[0]);
    } else if (node.op == Op::kDot) {
      for (NodeId& factor : node.operands) {
        factor = copier.with_compact_depth(builder, copier.in_memory(builder, factor), node.axis);
      }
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
