// Removes kernels that only copy a buffer, by making the value in its destination in the first place. That is how
// updates, scatters and writes to inputs come to happen in place.
#pragma once

#include "passes/plan.h"

namespace isograd {

// The kernels must be in their final order.
void elide_copies(Plan& plan);

// Whether a kernel could have `written` lie `shift` elements into `read`: each load then takes the very element that is
// stored with it, or stays clear of the store.
bool can_overwrite(const Kernel& kernel, BufferId read, BufferId written, int64_t shift);

}  // namespace isograd
