// Element values for inputs and constants.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ir/dtype.h"
#include "ir/op.h"
#include "tools/fuzzer/random.h"

namespace isograd::fuzz {

using Bytes = std::vector<std::byte>;

enum class Flavor : uint8_t {
  kTame,       // Near 1 in size, with every fraction bit in use, so that any other order of sums shows.
  kCoarse,     // Multiples of a half: ties, equal elements and both zeros.
  kSprinkled,  // Tame, but for a few special or far values, which a vector holds in one lane.
  kTiny,       // They, or their products, are subnormal.
  kFar,        // Finite, of any size.
  kWild,       // Special values and arbitrary bits.
};

// A calm flavor gives no infinity or NaN, and seldom leads to one.
Flavor random_flavor(Random& random, bool calm);

// Mostly f32 where the set has it.
DType random_dtype(Random& random, TypeSet types);

// Zeros, subnormals, infinities, NaNs with payloads, and the edges of every type's range.
Bits special_value(Random& random, DType dtype);
// Mostly the numbers that rewrites look for, such as 0, 1 and powers of two.
Bits random_constant(Random& random, DType dtype, bool calm);

// Outside the tame flavor, a true bool may be any nonzero byte.
Bytes random_values(Random& random, DType dtype, int64_t count, Flavor flavor);
// Integers in [0, size), but for a few if `with_strays`.
Bytes random_indices(Random& random, DType dtype, int64_t count, int64_t size, bool with_strays);

}  // namespace isograd::fuzz
