// Applies any elementwise op, math functions included, to single elements.
#pragma once

#include "ir/dtype.h"
#include "ir/op.h"

namespace isograd {

// `type` is that of the last operand. Needs a FloatEnvironment in scope. Only a function's first use allocates.
Bits evaluate(Op op, DType result, DType type, Bits a, Bits b = 0, Bits c = 0);

}  // namespace isograd
