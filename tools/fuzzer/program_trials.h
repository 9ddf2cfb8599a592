// The comparisons that a captured graph goes through before its primitive graph does.
#pragma once

#include <vector>

#include "tools/fuzzer/trials.h"

namespace isograd::fuzz {

// Lowering, which comes first; the FX text; and the same values with other strides. A refused program passes.
std::vector<Trial> program_trials();

}  // namespace isograd::fuzz
