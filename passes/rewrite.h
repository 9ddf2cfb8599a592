// The frame of every graph-to-graph pass: rebuild a graph node by node, and carry the names along.
#pragma once

#include <functional>

#include "ir/builder.h"

namespace isograd {

// Gets the old node's id, and the node with its operands in the new graph. Returns the value that replaces it,
// or Value() for a node that nothing needs.
using Replace = std::function<Value(Builder& builder, NodeId old, Node node)>;

// Nodes move from the old graph to the new one, so those that stay as they are cost no allocation.
Graph rewrite(Graph graph, const Replace& replace);

// Gets the old node's id, and the node at its new place, with its operands renumbered and without its names. Returns
// that place to keep it, an earlier node that stands for it, or -1 for a node that nothing needs.
using Keep = std::function<NodeId(Graph& graph, NodeId old, NodeId place)>;

// For a pass that only drops nodes. It works in place, since fresh pages cost a large graph more than the pass does.
Graph compact(Graph graph, const Keep& keep);

inline bool is_float_product(const Node& node) { return node.op == Op::kDot && is_float(node.dtype); }
inline bool is_integer_product(const Node& node) { return node.op == Op::kDot && !is_float(node.dtype); }

// What a value's elements are read from: the operand of a view, or else the value itself.
struct Viewed {
  NodeId base = 0;
  Layout window;
};

Viewed look_through_view(const Graph& graph, NodeId id);

// Whether the window takes all `count` elements in order, as a reshape does.
bool is_whole(const Layout& window, int64_t count);

// The axes from the largest stride to the smallest. Axes of size 1 come first.
Dims order_by_stride(const Layout& layout);

}  // namespace isograd
