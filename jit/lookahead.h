// Memory that a product will soon need. Each register tile asks for a few of its lines, which arrive while it computes.
#pragma once

#include <cstdint>

#include "jit/compiler.h"

namespace isograd::jit {

// Runs of consecutive bytes, `gap` apart.
struct Region {
  int64_t runs = 0;
  int64_t gap = 0;
  int64_t bytes = 0;
};

struct Lookahead {
  Region first;  // The first tile's part.
  int64_t tile_gap = 0;

  // Shares a region among the tiles of a strip.
  static Lookahead spread(Region region, int64_t tiles);

  void emit(Machine& machine, Word start, Word tile) const;
};

}  // namespace isograd::jit
