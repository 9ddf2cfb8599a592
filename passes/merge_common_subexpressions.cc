#include <string_view>
#include <unordered_map>

#include "passes/graph_passes.h"
#include "passes/rewrite.h"

namespace isograd {
namespace {

size_t hash_of(const Node& node) {
  Dims fields = {static_cast<int64_t>(node.op),
                 static_cast<int64_t>(node.dtype),
                 node.index,
                 node.axis,
                 static_cast<int64_t>(node.constant),
                 node.window.offset};
  fields.insert(fields.end(), node.operands.begin(), node.operands.end());
  fields.insert(fields.end(), node.shape.begin(), node.shape.end());
  fields.insert(fields.end(), node.window.strides.begin(), node.window.strides.end());
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(fields.data()), fields.size() * sizeof(int64_t)});
}

}  // namespace

Graph merge_common_subexpressions(const Graph& graph, const Target& /*target*/) {
  std::unordered_multimap<size_t, NodeId> seen(graph.size());
  return rewrite(graph, [&](Builder& builder, NodeId, Node node) {
    // The stride of an axis of size 1 means nothing, and must not keep equal views apart.
    for (int axis = 0; axis < node.window.rank(); ++axis) {
      if (node.window.shape[axis] == 1) node.window.strides[axis] = 0;
    }
    const size_t hash = hash_of(node);
    for (auto [match, end] = seen.equal_range(hash); match != end; ++match) {
      if (builder.graph()[match->second] == node) return Value(&builder, match->second);
    }
    const Value value = builder.add(std::move(node));
    seen.emplace(hash, value.id());
    return value;
  });
}

}  // namespace isograd
