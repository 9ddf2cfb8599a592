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

  // How many of its lines one tile asks for.
  [[nodiscard]] int64_t fetched_lines() const;
};

struct Lookahead {
  Region first;  // The first tile's part.
  int64_t tile_gap = 0;

  // Shares a region among the tiles of a strip.
  static Lookahead spread(Region region, int64_t tiles);
};

// The addresses of lines to fetch, last in and first out. A burst of requests would take all the room that a core has
// for misses and hold up the tile's own loads, so they leave a batch at a time between its steps.
class FetchList {
 public:
  // `filler` is an address in cache, to complete the last batch with.
  FetchList(Machine& machine, int64_t most_lines, int batch, Word filler);

  void add(Word start, const Region& region);
  void fetch_batch();
  void fetch_rest();

 private:
  void pop_batch();

  Machine& m_;
  const int batch_;
  const Word bytes_ = m_.word(0);
  Address top_;
};

}  // namespace isograd::jit
