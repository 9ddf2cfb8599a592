// Decides where in a kernel's loop nest each step runs.
#pragma once

#include <vector>

#include "passes/plan.h"

namespace isograd::jit {

inline constexpr int kMainPath = 0;

struct Placement {
  // The innermost axis that the value varies along, or -1. It is computed just inside that axis's loop.
  int level = -1;
  // A row kernel passes over its row once for each phase. A reduction is gathered in the phase before its own.
  int phase = 0;
  // The last phase that reads it. A value of the last axis that outlives its phase is kept in scratch, or loaded again.
  int last_phase = 0;
  // The innermost path of code that has all its uses. The rare sides of the selects on one condition are a path within
  // that of the selects. A path has a higher number than those around it.
  int path = kMainPath;
  // The path of its second operand, which is another only for a select that branches around it.
  int rare_path = kMainPath;
};

struct Placements {
  std::vector<Placement> steps;
  std::vector<Placement> stores;
  int phase_count = 1;
};

Placements place_steps(const Kernel& kernel);

// The most vectors that the innermost loop keeps alive at once, for each vector of 4-byte lanes that it works on.
int register_pressure(const Kernel& kernel, const Placements& placements);

}  // namespace isograd::jit
