// Chooses how a product runs on the GPU: with which tile (product_tile.cc), and whether K is split among blocks. A
// split gives each part a power of two of chunks, which is a subtree of the arithmetic's sum, and a second kernel adds
// the parts in the tree's order. So the choice changes no bit. A product too thin for any tile gets a thread for each
// element.
#include "cuda/emit/product.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <span>

#include "cuda/emit/product_epilogue.h"

namespace isograd::cuda {
namespace {

constexpr std::array kSingleTiles = {Tile{{128, 128}, {16, 8}, 8, 2, 0.9}, Tile{{128, 64}, {8, 8}, 16, 3, 0.86},
                                     Tile{{64, 128}, {8, 8}, 16, 3, 0.86}, Tile{{64, 64}, {8, 4}, 16, 4, 0.76},
                                     Tile{{32, 32}, {4, 4}, 16, 8, 0.5},   Tile{{16, 64}, {4, 4}, 16, 8, 0.45},
                                     Tile{{64, 16}, {4, 4}, 16, 8, 0.45}};
constexpr std::array kDoubleTiles = {Tile{{64, 64}, {4, 4}, 16, 2, 0.4}, Tile{{32, 32}, {4, 4}, 16, 6, 0.3},
                                     Tile{{16, 64}, {4, 4}, 16, 6, 0.25}, Tile{{64, 16}, {4, 4}, 16, 6, 0.25}};

// Rough figures of a multiprocessor, in cycles. They choose among ways that give the same bits.
constexpr double kFmasInCycle = 128;
constexpr double kBytesInCycle = 13;
constexpr double kLatencyOfDepthStep = 50;
constexpr double kCyclesToStartTile = 1500;
constexpr double kCyclesForEpilogueStep = 4;  // On one of a thread's totals.
constexpr double kCyclesToLaunchFold = 6000;
constexpr int64_t kThreadsToFillMultiprocessor = 1024;

// Drops the depth's axes of size 1, and merges those that both factors cross with one stride.
void collapse_depth(Kernel& kernel) {
  const int rank = rank_of(kernel.shape);
  const Dims depth = std::exchange(kernel.depth, {});
  const std::array<Access, 2> given = kernel.factors;
  for (Access& factor : kernel.factors) factor.strides.resize(rank);
  for (int axis = 0; axis < rank_of(depth); ++axis) {
    if (depth[axis] == 1 && (!kernel.depth.empty() || axis + 1 < rank_of(depth))) continue;
    const auto continues = [&](size_t i) {
      return kernel.factors[i].strides.back() == depth[axis] * given[i].strides[rank + axis];
    };
    if (kernel.depth.empty() || !continues(0) || !continues(1)) {
      kernel.depth.push_back(1);
      for (Access& factor : kernel.factors) factor.strides.push_back(0);
    }
    kernel.depth.back() *= depth[axis];
    for (size_t i = 0; i < given.size(); ++i) kernel.factors[i].strides.back() = given[i].strides[rank + axis];
  }
}

struct Way {
  const Tile* tile = nullptr;
  int64_t chunks_in_part = 1;
};

double estimated_cycles(const Matrices& matrices, const Way& way, const Hardware& hardware) {
  const auto real = [](int64_t value) { return static_cast<double>(value); };
  const Tile& tile = *way.tile;
  const int64_t depth = std::clamp<int64_t>(matrices.depth, 1, way.chunks_in_part * kDotChunk);
  const int64_t parts = std::max<int64_t>(1, ceil_div(matrices.depth, depth));
  const double tiles = real(tile_count(matrices, tile.size));
  const double turns = std::ceil(tiles * real(parts) / hardware.multiprocessors);
  const double waves = std::ceil(turns / tile.resident);
  const double busy = tile.size[0] * tile.size[1] / (kFmasInCycle * tile.efficiency);
  const double alone = std::max(kLatencyOfDepthStep, 1.1 * tile.elements_of_thread());
  const double epilogue = kCyclesForEpilogueStep * real(tile.elements_of_thread() * std::ssize(matrices.kernel.steps));
  const double cycles = real(depth) * std::max(turns * busy, waves * alone) + waves * (kCyclesToStartTile + epilogue);
  if (parts == 1) return cycles;
  const double bytes = real(2 * (parts + 1) * byte_size(matrices.dtype())) * real(element_count(matrices.kernel.shape));
  return cycles + kCyclesToLaunchFold + bytes / (kBytesInCycle * hardware.multiprocessors);
}

Way choose_way(const Matrices& matrices, const Hardware& hardware) {
  const auto whole = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(ceil_div(matrices.depth, kDotChunk))));
  const auto [narrow, wide] = std::minmax(matrices.sides[0].size, matrices.sides[1].size);
  Way best{nullptr, whole};
  if (narrow <= 2 || wide < 8 || matrices.depth == 0) {
    const int64_t wanted =
        ceil_div(hardware.multiprocessors * kThreadsToFillMultiprocessor, element_count(matrices.kernel.shape));
    while (best.chunks_in_part > 1 && whole / best.chunks_in_part < wanted) best.chunks_in_part /= 2;
    return best;
  }
  double lowest = std::numeric_limits<double>::infinity();
  for (const Tile& tile : matrices.dtype() == DType::kF32 ? std::span<const Tile>(kSingleTiles) : kDoubleTiles) {
    if (shared_bytes_of(matrices, tile) > hardware.shared_bytes) continue;
    for (Way way{&tile, whole}; way.chunks_in_part >= 1; way.chunks_in_part /= 2) {
      const double cycles = estimated_cycles(matrices, way, hardware);
      if (cycles < lowest) std::tie(lowest, best) = std::pair(cycles, way);
    }
  }
  return best;
}

// A thread for each element of the result, reading the factors where they are.
void emit_untiled_product(Planner& planner, const Matrices& matrices) {
  planner.note(Feature::kUntiledProduct);
  const Kernel& kernel = matrices.kernel;
  const DType dtype = matrices.dtype();
  const bool has_vectors = claim_depth_vectors(planner, matrices, 0) && claim_depth_vectors(planner, matrices, 1);
  const int width = has_vectors ? kVectorBytes / byte_size(dtype) : 1;
  Writer w(planner, "dot", reach_of(kernel));
  w.begin_threads(element_count(kernel.shape));
  write_coordinates(w, kernel, axes_except(kernel, -1), "thread");
  write_depth_range(w, matrices);
  w.write(R"(
    $0 total = 0, stack[$1];
    ROLLED for (idx chunk = 0, start = begin; start < end; ++chunk, start += $2) {
      const idx stop = LESSER(end, start + $2);
      const bool is_last = stop == end;
      total = 0;
      UNROLL_8 for (idx k = start; k < stop; k += $3) {)",
          value_type(dtype), w.stack_levels(), kDotChunk, width);
  write_depth_coordinates(w, matrices);
  for (size_t i = 0; i < kernel.factors.size(); ++i) {
    Dims outer = kernel.factors[i].strides;
    outer.resize(kernel.shape.size());
    const std::string start =
        w.pointer(StrCat("factor", i), kernel.factors[i].dtype, planner.address(kernel, kernel.factors[i]));
    const std::string line = w.offset("i", outer);
    w.write("const $0 term$1 = READ($0, $2 + ($3 + $4));", w.vector_type(kernel.factors[i].dtype, width), i, start,
            line, w.offset("k", depth_strides(kernel, kernel.factors[i])));
  }
  w.write("UNROLL for (int e = 0; e < $0; ++e) total = $1;", width,
          expression(Op::kFma, dtype, dtype, matrices.term(0, "term0.e[e]"), matrices.term(1, "term1.e[e]"), "total"));
  w.close();
  write_chunk_tree(
      w, [&] { w.write("total = $0;", joined(Op::kAdd, dtype, "stack[level]", "total")); },
      [&] { w.write("stack[level] = total;"); });
  w.close();
  Body body(w, kernel);
  give_total(body, matrices, "total");
  body.write({.locate = [&] { w.write("const bool inside = 1;"); }, .stores = kernel.stores});
  w.launch_threads();
}

void emit_way(Planner& planner, const Matrices& matrices, const Way& way) {
  if (matrices.depth_of_part > kDotChunk) planner.note(Feature::kChunkTree);
  if (way.tile == nullptr) {
    emit_untiled_product(planner, matrices);
  } else {
    emit_tiled_product(planner, matrices, *way.tile);
  }
}

// The product alone, with a first axis for the parts, stored densely in `totals`.
Kernel as_parts(Kernel kernel, int64_t parts, BufferId totals) {
  const DType dtype = total_type(kernel);
  kernel.shape.insert(kernel.shape.begin(), parts);
  for (Access& factor : kernel.factors) factor.strides.insert(factor.strides.begin(), 0);
  kernel.accesses.clear();
  kernel.steps = {{.op = Op::kDot, .dtype = dtype}};
  kernel.stores = {{add_access(kernel, totals, dtype, dense_strides(kernel.shape)), 0}};
  return kernel;
}

bool has_epilogue(const Kernel& kernel) {
  return !only_stores_product(kernel) ||
         kernel.accesses[kernel.stores[0].access].strides != dense_strides(kernel.shape);
}

void emit_split_product(Planner& planner, Kernel kernel, const Way& way, int64_t parts) {
  planner.note(Feature::kSplitDepth);
  const DType dtype = total_type(kernel);
  const int64_t count = element_count(kernel.shape);
  const BufferId totals = planner.scratch(dtype, checked_mul(parts, count));
  Matrices split = as_matrices(as_parts(kernel, parts, totals));
  split.depth_of_part = way.chunks_in_part * kDotChunk;
  emit_way(planner, split, way);

  const bool needs_map = has_epilogue(kernel);
  const int result = needs_map ? add_access(kernel, planner.scratch(dtype, count), dtype, dense_strides(kernel.shape))
                               : kernel.stores[0].access;
  emit_fold(planner, Op::kAdd, dtype, planner.address(totals), parts, count,
            planner.address(kernel, kernel.accesses[result]));
  if (!needs_map) return;
  *std::ranges::find(kernel.steps, Op::kDot, &Step::op) = {.op = Op::kInput, .dtype = dtype, .access = result};
  kernel.kind = KernelKind::kMap;
  emit_map(planner, kernel);
}

}  // namespace

Matrices as_matrices(Kernel kernel) {
  collapse_depth(kernel);
  orient_factors(kernel);
  Matrices matrices{.batch = axes_with_role(kernel, {AxisRole::kBatch, AxisRole::kRepeat}),
                    .sides = {axes_with_role(kernel, {AxisRole::kRow}), axes_with_role(kernel, {AxisRole::kColumn})}};
  matrices.depth = matrices.depth_of_part = element_count(kernel.depth);
  matrices.kernel = std::move(kernel);
  return matrices;
}

void write_depth_range(Writer& writer, const Matrices& matrices) {
  writer.number("depth", matrices.depth);
  if (matrices.depth_of_part == matrices.depth) {
    writer.write("const idx begin = 0, end = depth;");
  } else {
    writer.write("const idx begin = i0 * $0, end = LESSER(depth, begin + $0);",
                 writer.number("depth_of_part", matrices.depth_of_part));
  }
}

void write_depth_coordinates(Writer& writer, const Matrices& matrices) {
  std::vector<Coordinate> coordinates;
  coordinates.reserve(matrices.kernel.depth.size());
  for (const int64_t size : matrices.kernel.depth) {
    coordinates.push_back({StrCat("k", coordinates.size()), std::max<int64_t>(size, 1)});
  }
  writer.split("k", coordinates);
}

bool claim_depth_vectors(Planner& planner, const Matrices& matrices, size_t factor) {
  const Kernel& kernel = matrices.kernel;
  const int width =
      kVectorBytes / byte_size(is_float(matrices.dtype()) ? matrices.dtype() : kernel.factors[factor].dtype);
  return !kernel.depth.empty() && kernel.depth.back() % width == 0 &&
         planner.claim_vectors(kernel, kernel.factors[factor], rank_of(kernel.factors[factor].strides) - 1, width);
}

void give_total(Body& body, const Matrices& matrices, const std::string& total) {
  const std::vector<Step>& steps = matrices.kernel.steps;
  const auto id = static_cast<StepId>(std::ranges::find(steps, Op::kDot, &Step::op) - steps.begin());
  body.give(id, joined(Op::kAdd, matrices.dtype(), total, literal(matrices.dtype(), 0)));
}

void emit_product(Planner& planner, const Kernel& kernel) {
  const Matrices matrices = as_matrices(kernel);
  if (has_epilogue(kernel)) planner.note(Feature::kEpilogue);
  if (matrices.kernel.depth.size() > 1) planner.note(Feature::kDepthOfAxes);
  const Way way = choose_way(matrices, planner.hardware());
  const int64_t parts = ceil_div(matrices.depth, way.chunks_in_part * kDotChunk);
  if (parts > 1) {
    emit_split_product(planner, kernel, way, parts);
  } else {
    emit_way(planner, matrices, way);
  }
}

}  // namespace isograd::cuda
