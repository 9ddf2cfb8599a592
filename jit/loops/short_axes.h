// Full vectors for a kernel whose last axes are short, such as the three coordinates of points.
//
// The body is written out once for each index of those axes, and vectors run along the axis before them. An array of
// [n, 3] is then read by three loads of stride 3, which shuffles serve, and written by three stores of stride 3, which
// the nest interleaves into contiguous ones. What the three copies have in common is computed once.
#pragma once

#include <vector>

#include "jit/machine/compiler.h"
#include "passes/plan.h"

namespace isograd::jit {

// Returns whether it has changed the kernel. It keeps at least the axes up to `last_kept`.
bool write_out_short_axes(Kernel& kernel, int last_kept, Compiler& compiler);

// Stores that together write one contiguous run: k of them, of stride k, at neighbouring offsets in ascending order.
using Interleaving = std::vector<const Store*>;

// Each store is in one of the results, most of them alone.
std::vector<Interleaving> interleavings(const Kernel& kernel, std::vector<const Store*> stores);

}  // namespace isograd::jit
