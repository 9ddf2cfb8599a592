// What each elementwise op means on single elements.
#pragma once

#include <cstdint>

#include "ir/dtype.h"
#include "ir/op.h"

namespace isograd {

// Applies an op of class kElementwise. `type` is that of the last operand. Needs a FloatEnvironment in scope.
Bits apply(Op op, DType result, DType type, Bits a, Bits b = 0, Bits c = 0);

// kConvert between any two types: f16 and bf16 go by way of f32, and equal types keep their bits.
Bits convert_bits(DType from, DType to, Bits bits);
Bits from_double(DType type, double value);
Bits from_int(DType type, int64_t value);
double to_double(DType type, Bits bits);
int64_t to_int(DType type, Bits bits);

// The positive quiet NaN of a floating type.
Bits canonical_nan(DType type);
bool is_nan(DType type, Bits bits);

// What a reduction starts from, and gives for no elements: +0, 1, or the type's highest or lowest value.
Bits identity_of(Op combiner, DType type);

}  // namespace isograd
