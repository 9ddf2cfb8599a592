// pow.
#pragma once

#include "ir/builder.h"

namespace isograd::math {

Value define_pow(Value x, Value y);

}  // namespace isograd::math
