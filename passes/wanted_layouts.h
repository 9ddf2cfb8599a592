// Works out, from the results backwards, the order of axes in which each value's users would like to find it.
#pragma once

#include <vector>

#include "ir/graph.h"

namespace isograd {

// For each node, its axes from outermost to innermost; empty where its users do not care.
std::vector<Dims> wanted_layouts(const Graph& graph);

// Whether every axis longer than 1 has a stride, so that the layout says something about all of them.
bool varies_everywhere(const Layout& layout);

// The order of a view's operand that gives the view the wanted order, if each of its axes lies in one of the view's.
Dims through_view(const Layout& window, const Dims& wanted, const Dims& source_shape);

// Where each element of an array lies if its axes are stored in this order.
Layout stored_in(const Dims& order, const Dims& shape);

}  // namespace isograd
