// erf and erfc.
#pragma once

#include "ir/builder.h"

namespace isograd::math {

Value define_erf(Value x);
Value define_erfc(Value x);

}  // namespace isograd::math
