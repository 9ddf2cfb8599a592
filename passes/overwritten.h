// Finds constants that a chain of updates replaces entirely, as the phases of a strided convolution's gradient do.
#pragma once

#include <vector>

#include "ir/graph.h"

namespace isograd {

// False only if the two windows over an array of this shape have no element in common.
bool may_overlap(const Layout& a, const Layout& b, const Dims& shape);

// By node: whether it is an update of a constant, no element of which is ever read.
std::vector<bool> starts_full_overwrite(const Graph& graph);

}  // namespace isograd
