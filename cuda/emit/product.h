// A product kernel seen as a batch of matrix products, and the ways to divide it among blocks.
#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "cuda/emit/emitters.h"
#include "passes/product_axes.h"

namespace isograd::cuda {

// C[M, N] = A[M, K] B[K, N] for each index of the batch. K is the "depth". If either M or N has the kernel's last axis,
// N has it.
struct Matrices {
  Kernel kernel;
  AxisGroup batch;
  std::array<AxisGroup, 2> sides;  // M and N.
  int64_t depth = 1;
  // Less than the depth in a split-K product, whose first axis then counts the parts.
  int64_t depth_of_part = 1;

  [[nodiscard]] DType dtype() const { return total_type(kernel); }
  // An element of a factor as it was loaded, in that type.
  [[nodiscard]] std::string term(size_t factor, const std::string& loaded) const {
    return expression(Op::kConvert, dtype(), kernel.factors[factor].dtype, loaded);
  }
};

Matrices as_matrices(Kernel kernel);

// The rows and columns of C that a block computes.
using TileSize = std::array<int, 2>;

struct Tile {
  TileSize size;
  std::array<int, 2> of_thread;  // Those that one thread has accumulators for.
  int slice;                     // The terms of K that it takes between two barriers.
  int resident;                  // Blocks on each multiprocessor.
  double efficiency;             // An estimate of the share of cycles that do arithmetic.

  [[nodiscard]] int elements_of_thread() const { return of_thread[0] * of_thread[1]; }
  [[nodiscard]] int threads() const { return size[0] / of_thread[0] * (size[1] / of_thread[1]); }
};

int shared_bytes_of(const Matrices& matrices, const Tile& tile);
void emit_tiled_product(Planner& planner, const Matrices& matrices, const Tile& tile);

void emit_warpgroup_product(Planner& planner, const Matrices& matrices);

// Declares `begin` and `end`, the range of the depth for the part that the coordinates name.
void write_depth_range(Writer& writer, const Matrices& matrices);
// Declares the depth's coordinates k0, k1 and so on at the position `k`.
void write_depth_coordinates(Writer& writer, const Matrices& matrices);
// Whether vectors of a factor can run along the depth.
bool claim_depth_vectors(Planner& planner, const Matrices& matrices, size_t factor);
// Gives the body its kDot step, from the total of all chunks.
void give_total(Body& body, const Matrices& matrices, const std::string& total);

}  // namespace isograd::cuda
