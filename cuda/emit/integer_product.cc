// A product of i8 on the tensor cores, whose sums of integers are exact. Both factors are contiguous along the depth.
//
//   for each slab of 64 terms                        a block has 2 x 2 warps
//     fetch the next slab from global memory         16 bytes for each thread at a time
//     for each 16 x 8 fragment of a warp's totals
//       two MMAs of 32 terms each
//     put the next slab into the other shared buffer
//   run the epilogue on each thread's totals
//
// In an MMA, lane 4 g + t holds terms of A's rows g and g + 8 and of B's column g, and gets the totals of those rows in
// columns 2 t and 2 t + 1. Which terms it holds is free, as long as both factors agree. So it takes the slab's sixteen
// from 16 t on: one load, and no two lanes meet in a bank of shared memory.
#include <algorithm>

#include "cuda/emit/product_epilogue.h"

namespace isograd::cuda {
namespace {

constexpr int kThreads = 4 * kWarp;
constexpr int kVectorsInSlab = 4;
constexpr TileSize kLarge = {128, 128};
constexpr TileSize kSmall = {32, 64};

bool is_thin(const Matrices& matrices, const Hardware& hardware) {
  return std::min(matrices.sides[0].size, matrices.sides[1].size) <= hardware.most_thin_lines;
}

TileSize choose_size(const Matrices& matrices, const Hardware& hardware) {
  const bool fills_gpu = !is_thin(matrices, hardware) && 2 * tile_count(matrices, kLarge) >= hardware.multiprocessors;
  return fills_gpu && staged_bytes(matrices, kLarge) <= hardware.shared_bytes ? kLarge : kSmall;
}

class IntegerTile {
 public:
  IntegerTile(Planner& planner, const Matrices& matrices) : planner_(planner), m_(matrices) {}

  void run() {
    planner_.note(size_ == kLarge ? Feature::kLargeIntegerTile : Feature::kSmallIntegerTile);
    w_.fix("ROWS", size_[0] / 16);
    w_.fix("COLUMNS", size_[1] / 8);
    w_.number("depth", m_.depth);
    w_.write(R"(
      const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, group = lane / 4, part = lane % 4;
      i32 totals[ROWS][COLUMNS] = {{0}};)");
    write_tile_coordinates(w_, m_, size_, "(idx)blockIdx.x");
    w_.take_shared(std::max(2 * (size_[0] + size_[1]) * kVectorsInSlab * kVectorBytes, staged_bytes(m_, size_)));
    w_.write(R"(
      $0* const slabs0 = ($0*)shared;
      $0* const slabs1 = slabs0 + 2 * ROWS * 64;)",
             w_.vector_type(DType::kI32, 4));
    for (const int side : {0, 1}) declare_side(side);
    write_slabs();
    write_epilogue(
        w_, m_, {size_, kThreads, 2, "(warp / 2 * ROWS + r) * 8 + group", "warp % 2 * COLUMNS * 4 + c * 4 + part * 2"});
    w_.launch(tile_count(m_, size_), kThreads, kThreads, 2);
  }

 private:
  void write_side(int side, std::string_view code, Placeholders more = {}) {
    more.insert(more.end(), {{"s", side},
                             {"lines", size_[side]},
                             {"fetched", size_[side] * kVectorsInSlab / kThreads},
                             {"words", w_.vector_type(DType::kI32, 4)}});
    w_.write_named(code, more);
  }

  // Lines past the matrix repeat its last one, and their totals are not stored.
  void declare_side(int side) {
    const Access& factor = kernel_.factors[side];
    write_side(side, R"(
      ${words} next${s}[${fetched}];
      const i8* from${s}[${fetched}];
      UNROLL for (int j = 0; j < ${fetched}; ++j) {
        const idx line = LESSER(tile${s} * ${lines} + j * 32 + warp * 8 + group, side${s} - 1);)");
    write_coordinates(w_, kernel_, m_.sides[side].axes, "line");
    const Dims strides(factor.strides.begin(), factor.strides.end() - 1);
    const std::string start = w_.pointer(StrCat("factor", side), DType::kI8, planner_.address(kernel_, factor));
    write_side(side, "from${s}[j] = ${start} + (${offset} + part * 16);",
               {{"start", start}, {"offset", w_.offset("i", strides)}});
    w_.close();
  }

  void write_fetch(int side) {
    const bool is_aligned = claim_depth_vectors(planner_, m_, side);
    write_side(side, R"(
      UNROLL for (int j = 0; j < ${fetched}; ++j) {
        ${words} words = {{0}};
        if (k + part * 16 < depth) {)");
    write_side(side, is_aligned ? "words = READ(${words}, from${s}[j] + k);"
                                : "UNROLL for (int e = 0; e < 16; ++e) words.e[e / 4] |= (i32)((u32)READ(u8, "
                                  "from${s}[j] + (k + e)) << e % 4 * 8);");
    write_side(side, R"(
        }
        next${s}[j] = words;
      })");
  }

  // Each trip multiplies the slab that the trip before it has fetched.
  void write_slabs() {
    w_.write("ROLLED for (idx k = 0, turn = 0; k < depth + 64; k += 64, turn ^= 1) {");
    for (const int side : {0, 1}) write_fetch(side);
    w_.write_named(R"(
      if (k > 0) {
        ${words} b[COLUMNS / 2];
        UNROLL for (int c = 0; c < COLUMNS / 2; ++c) b[c] = READ(${words}, slabs1 + ((turn ^ 1) * COLUMNS * 32 + (warp % 2 * COLUMNS / 2 + c) * 32 + lane));
        UNROLL for (int r = 0; r < ROWS; r += 2) {
          const ${words}* const a = slabs0 + ((turn ^ 1) * ROWS * 64 + (warp / 2 * ROWS + r) * 32 + lane);
          const ${words} top = READ(${words}, a), bottom = READ(${words}, a + 32);
          UNROLL for (int e = 0; e < 4; e += 2) {
            UNROLL for (int c = 0; c < COLUMNS / 2; ++c) {
              mma_i8(&totals[r][2 * c], &totals[r + 1][2 * c], top.e[e], bottom.e[e], top.e[e + 1], bottom.e[e + 1], b[c].e[e], b[c].e[e + 1]);
            }
          }
        }
      })",
                   {{"words", w_.vector_type(DType::kI32, 4)}});
    for (const int side : {0, 1}) {
      write_side(side,
                 "UNROLL for (int j = 0; j < ${fetched}; ++j) WRITE(${words}, slabs${s} + (turn * ${lines} * 4 + j * "
                 "128 + threadIdx.x)) = next${s}[j];");
    }
    w_.write("__syncthreads();");
    w_.close();
  }

  Planner& planner_;
  const Matrices& m_;
  const Kernel& kernel_ = m_.kernel;
  const TileSize size_ = choose_size(m_, planner_.hardware());
  Writer w_{planner_, "integer_product", reach_of(kernel_)};
};

}  // namespace

void emit_integer_product(Planner& planner, const Kernel& kernel) {
  const Matrices matrices = as_matrices(kernel);
  if (planner.hardware().has_warpgroups && !is_thin(matrices, planner.hardware()) &&
      claim_depth_vectors(planner, matrices, 0) && claim_depth_vectors(planner, matrices, 1)) {
    emit_warpgroup_product(planner, matrices);
  } else {
    IntegerTile(planner, matrices).run();
  }
}

}  // namespace isograd::cuda
