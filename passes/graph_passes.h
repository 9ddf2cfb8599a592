// The passes from a graph to a graph. Each is in the file of its name.
#pragma once

#include "ir/graph.h"
#include "passes/plan.h"

namespace isograd {

// Folds constants, views and identities, removes empty work, and moves arithmetic out from under broadcasts.
Graph simplify(Graph graph, const Target& target);

Graph merge_common_subexpressions(Graph graph, const Target& target);

// The name of a view that is no longer needed passes to what it viewed.
Graph remove_dead_code(Graph graph, const Target& target);

// Where a gather picks a few elements of a cheap formula's result, picks them from its operands, so that the result
// need not be stored.
Graph gather_early(Graph graph, const Target& target);

// Where a sum's terms are zeros with a small part filled in, as the gradients of slices are, adds only those parts.
Graph add_parts(Graph graph, const Target& target);

// Restates each product of integers as products that the target's instructions give exactly, by the ranges that the
// graph proves.
Graph integer_products(Graph graph, const Target& target);

// Gives each computed value the order of axes in which it is cheapest to make and use, by putting permutations around
// it. Those of neighbours that agree cancel.
Graph choose_layouts(Graph graph, const Target& target);

// Writes out short reductions, scans and dots as elementwise arithmetic, and splits long reductions so that threads can
// share them. Both follow the order of operations that the arithmetic fixes.
Graph resize_reductions(Graph graph, const Target& target);

// Adds the copies that kernels need: no view is of a view, what must be read from memory is no constant or iota,
// integer factors are contiguous along their depth, and no write reads an input directly.
Graph materialise(Graph graph, const Target& target);

}  // namespace isograd
