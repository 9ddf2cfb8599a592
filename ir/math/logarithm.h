// log, log2 and log1p, and the extended-precision logarithm that pow builds on.
#pragma once

#include "ir/builder.h"
#include "ir/math/pair.h"

namespace isograd::math {

Value define_log(Value x);
Value define_log2(Value x);
Value define_log1p(Value x);

// Good to a dozen bits more than the format has. Where the high part is not finite, the low part means nothing.
Pair extended_log(Value x);

}  // namespace isograd::math
