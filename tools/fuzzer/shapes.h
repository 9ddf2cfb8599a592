// Sizes, shapes and strides that sit where kernels have their edges.
#pragma once

#include <cstdint>

#include "ir/layout.h"
#include "tools/fuzzer/random.h"

namespace isograd::fuzz {

// At most max(limit, 1); often next to a vector width, a tile or a block, and now and then 0.
int64_t edge_size(Random& random, int64_t limit);
// Between about half the limit and the limit.
int64_t large_size(Random& random, int64_t limit);

// Has at most `limit` elements, and mostly a good part of that.
Dims random_shape(Random& random, int rank, int64_t limit);
Dims random_shape(Random& random, int64_t limit);
// Other axes for the same number of elements.
Dims random_factors(Random& random, int64_t count);

enum class Overlap : uint8_t { kForbidden, kAllowed };

// Permuted, stepped, padded, reversed and offset. Its span starts near 0, and is a small multiple of its count.
Layout random_layout(Random& random, const Dims& shape, Overlap overlap);
// A slice of a row-major array, perhaps permuted; with overlap, perhaps broadcast or cut into sliding windows.
Layout random_window(Random& random, const Dims& shape, Overlap overlap);

}  // namespace isograd::fuzz
