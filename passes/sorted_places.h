// Finds which places of a sort's result are read. `topk` reads the first few, and `kthvalue` one.
#pragma once

#include "passes/plan.h"

namespace isograd {

// Sets `sorted` in each of the plan's sorts.
void find_sorted_places(Plan& plan);

}  // namespace isograd
