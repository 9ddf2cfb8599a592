// Generates valid primitive graphs.
#pragma once

#include "tools/fuzzer/case.h"
#include "tools/fuzzer/random.h"

namespace isograd::fuzz {

Case random_primitive_case(Random& random);

}  // namespace isograd::fuzz
