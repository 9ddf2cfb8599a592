// Finds constants that a chain of updates replaces entirely, as the phases of a strided convolution's gradient do.
#pragma once

#include <vector>

#include "ir/graph.h"

namespace isograd {

// By node: whether it is an update of a constant, no element of which is ever read.
std::vector<bool> starts_full_overwrite(const Graph& graph);

}  // namespace isograd
