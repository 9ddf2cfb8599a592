// One element as text.
#pragma once

#include <string>

#include "ir/dtype.h"

namespace isograd {

// The shortest text that reads back to the same element, but for a NaN's bits.
std::string element_text(DType dtype, Bits bits);

}  // namespace isograd
