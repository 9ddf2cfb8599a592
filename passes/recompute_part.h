// A kernel that reads only a part of a value cannot take it in registers, so the whole is stored first. If the value is
// a formula of arrays that are in memory anyway, the same formula of their parts needs no store.
#pragma once

#include <optional>
#include <vector>

#include "ir/builder.h"

namespace isograd {

// By node: whether more than one node or root uses it, directly or through views.
std::vector<bool> shared_nodes(const Graph& graph);

// The elements of x at the window's positions, or nothing if that would store other values in place of x. It may leave
// dead nodes. `is_shared` is by node of x's graph, and may end early.
std::optional<Value> recompute_part(Value x, const Layout& window, const std::vector<bool>& is_shared);

}  // namespace isograd
