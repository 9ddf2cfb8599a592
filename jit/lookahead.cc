#include "jit/lookahead.h"

#include <algorithm>

#include "ir/layout.h"

namespace isograd::jit {
namespace {

// A core has room for about this many misses, and more would hold up the tile's own loads.
constexpr int64_t kMostLines = 32;

}  // namespace

Lookahead Lookahead::spread(Region region, int64_t tiles) {
  if (region.gap % kCacheLine != 0) region.bytes += kCacheLine;
  if (region.runs >= tiles) {
    region.runs = ceil_div(region.runs, tiles);
    return {region, region.runs * region.gap};
  }
  region.bytes = round_up(ceil_div(region.bytes, tiles), kCacheLine);
  return {region, region.bytes};
}

void Lookahead::emit(Machine& machine, Word start, Word tile) const {
  machine.when(start, Condition::kNotEqual, 0, [&] {
    const Word own = machine.add(start, machine.multiply(tile, tile_gap));
    const int64_t lines = ceil_div(first.bytes, kCacheLine);
    for (int64_t i = 0; i < std::min(first.runs * lines, kMostLines); ++i) {
      machine.prefetch({own, i / lines * first.gap + i % lines * kCacheLine});
    }
  });
}

}  // namespace isograd::jit
