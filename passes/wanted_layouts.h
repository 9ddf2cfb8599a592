// Works out, from the results backwards, the order of axes in which each value's users would like to find it.
#pragma once

#include <vector>

#include "ir/graph.h"

namespace isograd {

// For each node, its axes from outermost to innermost; empty where its users do not care.
std::vector<Dims> wanted_layouts(const Graph& graph);

// Whether every axis longer than 1 has a stride, so that the layout says something about all of them.
bool varies_everywhere(const Layout& layout);

}  // namespace isograd
