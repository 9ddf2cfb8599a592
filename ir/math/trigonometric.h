// sin, cos and tan. The sine and cosine of one value differ in their last three ops only.
#pragma once

#include "ir/builder.h"

namespace isograd::math {

Value define_sin(Value x);
Value define_cos(Value x);
Value define_tan(Value x);

}  // namespace isograd::math
