// Patterns of nodes that back ends have special kernels for, and that single random nodes would seldom form.
#pragma once

#include "tools/fuzzer/draft.h"

namespace isograd::fuzz {

// Reductions along the last axis that are broadcast back, as in softmax and the norms, and column sums beside them.
void add_rows(Draft& draft);
// Short, long, column and many-axis reductions of a fused producer.
void add_reduction(Draft& draft);
// Elementwise work between transpositions.
void add_transposes(Draft& draft);
// More live values than there are registers.
void add_wide_body(Draft& draft);
// More nodes than one kernel takes.
void add_long_chain(Draft& draft);
// One elementwise op, of any type, on inputs of any flavor.
void add_lone_op(Draft& draft);
// Producers whose results are concatenated, padded or put into parts of a base.
void add_assembly(Draft& draft);
// A constant that is replaced phase by phase, wholly or nearly so, as in a strided convolution's gradient.
void add_phases(Draft& draft);
// A sum of arrays of zeros, each with a part filled in.
void add_slice_gradients(Draft& draft);
// Inputs that are changed in place, as by an optimizer, and whose old values may still be needed.
void add_in_place(Draft& draft);
// Looks rows up, and adds rows back, as an embedding and its gradient do.
void add_embedding(Draft& draft);
// A scatter along the last axis whose rows share their indices, as in the gradient of an interpolation.
void add_resampling(Draft& draft);
// Elementwise work and column sums with a short last axis, as of coordinates.
void add_points(Draft& draft);
// Other shapes that would leave lanes empty: of points, of rows' totals, of groups of channels and of small matrices.
void add_short_axes(Draft& draft);
// Rare sides of selects within each other, which share conditions and values.
void add_branches(Draft& draft);
// A scatter into an input or a window of one, as into a cache, whose old and new values may both be read.
void add_indexed_write(Draft& draft);
void add_sort(Draft& draft);
// A loop with moving windows, values from outside, inner loops and early exits.
void add_repeat(Draft& draft);
// A loop that only moves its values, so that they may have any type.
Value swapped_in_loop(Draft& draft, Value x);

// Batched matrix products, with several axes in each role and any storage order, and their epilogues.
void add_product(Draft& draft);
// A product over sliding windows of a padded image: forward, or the weight's gradient.
void add_convolution(Draft& draft);
// A few rows times a weight, which may be transposed and of a half type.
void add_thin_product(Draft& draft);
// With extreme factors, ranges that the graph proves, and depths around each bound on overflow.
void add_integer_product(Draft& draft);
// Forward or backward, with masks, dropout and grouped heads. Its size does not follow the draft's scale.
void add_attention(Draft& draft);

}  // namespace isograd::fuzz
