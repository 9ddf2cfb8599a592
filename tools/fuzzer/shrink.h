// Cuts a failing case down to what it needs in order to fail.
#pragma once

#include <functional>

#include "tools/fuzzer/case.h"

namespace isograd::fuzz {

using StillFails = std::function<bool(const Case& candidate)>;

// Drops results, nodes and inputs, and lowers sizes. A node that becomes an input keeps its value if `may_interpret`.
Case shrink_graph(Case test, bool may_interpret, const StillFails& still_fails);

// Drops the results and calls of the captured graph.
Case shrink_program(Case test, const StillFails& still_fails);

}  // namespace isograd::fuzz
