// Turns each group of stages into a kernel.
#pragma once

#include <optional>
#include <vector>

#include "passes/fusion.h"

namespace isograd {

// One entry for each group; none where it has no elements.
std::vector<std::optional<Kernel>> make_kernels(const Graph& graph, const Stages& stages, const Fusion& fusion);

}  // namespace isograd
