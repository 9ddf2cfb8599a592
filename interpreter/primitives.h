// What each primitive means, in plain loops over scalars.
#pragma once

#include <cstdint>
#include <span>

#include "interpreter/array.h"
#include "ir/graph.h"

namespace isograd::interpreter {

// The arrays have one shape, and do not overlap.
void copy(const Array& from, const Array& to);

// Fills the dense `result` of a node that is neither a leaf nor a view. Needs a FloatEnvironment in scope.
void compute(const Node& node, std::span<const Array> operands, const Array& result);

// The most memory that compute() allocates for this node.
int64_t scratch_bytes(const Graph& graph, const Node& node);

}  // namespace isograd::interpreter
