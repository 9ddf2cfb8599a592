// The back end that defines every result: it runs the graph as written, one node and one element at a time.
#pragma once

#include <memory>

#include "ir/executable.h"
#include "ir/graph.h"

namespace isograd::interpreter {

// Throws an Error if the graph is ill formed.
std::unique_ptr<Executable> compile(const Graph& graph);

}  // namespace isograd::interpreter
