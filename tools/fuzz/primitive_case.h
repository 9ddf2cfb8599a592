// Generates valid primitive graphs.
#pragma once

#include "tools/fuzz/case.h"
#include "tools/fuzz/random.h"

namespace isograd::fuzz {

Case random_primitive_case(Random& random);

}  // namespace isograd::fuzz
