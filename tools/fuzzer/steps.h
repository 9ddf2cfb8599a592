// Single random nodes, for any op of the table.
#pragma once

#include "ir/builder.h"
#include "tools/fuzzer/draft.h"

namespace isograd::fuzz {

// Applies the op to x, converted if the op needs that, and to whatever else it takes.
Value apply_op(Draft& draft, Op op, Value x);

// Applies up to `most` elementwise ops that keep x's type and shape, as far as the budget allows.
Value arithmetic(Draft& draft, Value x, int most);

// One that reductions, scans and scatters of the type take; mostly add.
Op random_combiner(Random& random, DType dtype);

// i64 indices into an axis of `size`; some may be outside it.
Value random_index(Draft& draft, const Dims& shape, int64_t size);

}  // namespace isograd::fuzz
