// The math functions, each defined once for all back ends as a fixed sequence of simpler ops.
#pragma once

#include "ir/graph.h"

namespace isograd {

inline constexpr int kMaxDefinitionNodes = 512;

// The definition of an op of class kMath on f32 or f64: 0-d inputs, constants and ops of class kElementwise, and one
// output. Its result never depends on the bits of a NaN, given or computed, so a kernel need not quiet any inside.
// A NaN result may be any NaN. Several threads may call this at once.
const Graph& math_definition(Op op, DType type);

}  // namespace isograd
