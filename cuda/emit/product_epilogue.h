// What every tiled product does before and after its multiplications: find its tile, and run the body on its totals.
#pragma once

#include <string>

#include "cuda/emit/product.h"

namespace isograd::cuda {

int64_t tile_count(const Matrices& matrices, const TileSize& size);

// Declares `tile0`, `tile1` and the batch's coordinates for the tile with this number, and M and N as `side0` and
// `side1`.
void write_tile_coordinates(Writer& writer, const Matrices& matrices, const TileSize& size, const std::string& number);

// Where in a block's tile each thread's `totals[ROWS][COLUMNS]` lie.
struct Accumulators {
  TileSize size;
  int threads = 1;
  int run = 1;         // So many in a row of `totals` are neighbours in the tile.
  std::string row;     // Of totals[r].
  std::string column;  // Of totals[r][c].
};

// Runs the kernel's body on the totals that lie within the matrix. It overwrites `staged_bytes` of shared memory.
void write_epilogue(Writer& writer, const Matrices& matrices, const Accumulators& accumulators);
int staged_bytes(const Matrices& matrices, const TileSize& size);

}  // namespace isograd::cuda
