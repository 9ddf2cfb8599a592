// Groups stages into kernels.
#pragma once

#include <vector>

#include "passes/space.h"
#include "passes/stages.h"

namespace isograd {

struct Group {
  Space space;
  std::vector<StageId> members;  // Each comes after those that it depends on.
};

struct Fusion {
  std::vector<Group> groups;  // About in program order; only the stages' edges say what must come first.
  std::vector<int> group_of;  // By stage.
};

// Appends a copy of a stage for each further kernel that recomputes it.
Fusion fuse(const Graph& graph, std::vector<Stage>& stages, const Target& target);

}  // namespace isograd
