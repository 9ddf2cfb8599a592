// The loop nest that some stages share, and the rules for when two nests can become one.
#pragma once

#include <cstdint>
#include <optional>

#include "passes/stages.h"

namespace isograd {

// Stages in one kernel agree on each element's position in row-major order, although their shapes may differ.
struct Space {
  KernelKind kind = KernelKind::kMap;
  bool stands_alone = false;
  int64_t count = 0;
  // Where the nest must have a boundary between two axes, as the number of elements inside it. Ascending, and each
  // divides the next.
  Dims cuts;
  // The length of the last axis, where something reduces along it. A stage of count / row elements runs once a row.
  int64_t row = 0;
  // The kernel's `axis`, by its size and the number of elements inside it.
  int64_t axis_size = 0;
  int64_t inside_axis = 0;

  [[nodiscard]] Dims shape() const;
  [[nodiscard]] int axis() const;
};

Space space_of(const Graph& graph, const Stage& stage);

std::optional<Space> merge(const Space& a, const Space& b);

}  // namespace isograd
