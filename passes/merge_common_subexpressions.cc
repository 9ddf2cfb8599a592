#include <bit>
#include <string_view>

#include "passes/graph_passes.h"
#include "passes/rewrite.h"

namespace isograd {
namespace {

constexpr NodeId kEmpty = -1;

// `fields` is only storage, kept from node to node.
size_t hash_of(const Node& node, Dims& fields) {
  fields = {static_cast<int64_t>(node.op),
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

Graph merge_common_subexpressions(Graph graph, const Target& /*target*/) {
  // A flat table, since a map's own allocations would cost more than the rest of the pass.
  struct Entry {
    uint32_t hash = 0;
    NodeId node = kEmpty;
  };
  std::vector<Entry> seen(std::bit_ceil(2 * graph.nodes.size()));
  Dims fields;
  return rewrite(std::move(graph), [&](Builder& builder, NodeId, Node node) {
    // The stride of an axis of size 1 means nothing, and must not keep equal views apart.
    for (int axis = 0; axis < node.window.rank(); ++axis) {
      if (node.window.shape[axis] == 1) node.window.strides[axis] = 0;
    }
    const auto hash = static_cast<uint32_t>(hash_of(node, fields));
    for (size_t place = hash;; ++place) {
      Entry& entry = seen[place & (seen.size() - 1)];
      if (entry.node == kEmpty) {
        entry = {hash, builder.add(std::move(node)).id()};
        return Value(&builder, entry.node);
      }
      if (entry.hash == hash && builder.graph()[entry.node] == node) return Value(&builder, entry.node);
    }
  });
}

}  // namespace isograd
