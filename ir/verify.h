// The type rules of the primitive graph.
#pragma once

#include "ir/graph.h"

namespace isograd {

// Throws an Error unless `node` is well typed, given operands among the first `known` nodes of the graph.
void verify_node(const Graph& graph, const Node& node, NodeId known);

// Throws an Error that names the first node, output, write or check that is ill formed.
void verify(const Graph& graph);

// Whether kConvert goes directly from one type to the other.
constexpr bool is_direct_conversion(DType from, DType to) {
  return from != to && (!is_half(from) || to == DType::kF32) && (!is_half(to) || from == DType::kF32);
}

}  // namespace isograd
