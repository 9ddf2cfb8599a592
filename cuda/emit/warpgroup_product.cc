// A product of i8 on Hopper's tensor cores. Four warps, a warpgroup, multiply factors straight out of shared
// memory with `wgmma`, while the copies of later slabs are under way. Sums of integers are exact in any order.
//
//   start copying the first slabs of 128 terms       a block has two warpgroups, of 64 rows each
//   for each slab
//     wait for its copies; barrier
//     start its four MMAs, of 32 terms each
//     start copying a later slab                     over one that both warpgroups had finished before the barrier
//     wait for the MMAs of the slab before it
//   run the epilogue on each thread's totals
//
// A slab has a line of 128 bytes for each row of A and then for each column of B. `wgmma` expects vector v of line l at
// place v ^ l % 8, so that eight lines meet in no bank. Lane 4 g + t of a warp gets the totals of its rows g and g + 8,
// in the columns 2 t and 2 t + 1 of every eight.
#include <absl/strings/str_join.h>

#include "cuda/emit/product_epilogue.h"

namespace isograd::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kTileRows = 128;
constexpr int kSlabTerms = 128;
constexpr int kLinesInPass = kThreads * kVectorBytes / kSlabTerms;

// The wide tile reads a quarter less from L2. But a multiprocessor holds two narrow ones, and the MMAs of one go on
// during the other's epilogue. On an H200 the wide tile gains only from this depth, and from so many waves.
constexpr TileSize kNarrow = {kTileRows, 128};
constexpr TileSize kWide = {kTileRows, 256};
constexpr int64_t kWideDepth = 4096;
constexpr int64_t kWideWaves = 4;

class WarpgroupTile {
 public:
  WarpgroupTile(Planner& planner, const Matrices& matrices) : planner_(planner), m_(matrices) {}

  void run() {
    planner_.note(is_wide_ ? Feature::kWideWarpgroupTile : Feature::kWarpgroupTile);
    w_.fix("ROWS", 2);
    w_.fix("COLUMNS", size_[1] / 4);
    w_.fix("STAGES", stages_);
    w_.fix("SLAB", (size_[0] + size_[1]) * kSlabTerms / kVectorBytes);
    w_.number("depth", m_.depth);
    w_.take_shared(stages_ * (size_[0] + size_[1]) * kSlabTerms);
    w_.write(R"(
      const int t = threadIdx.x, line = t / 8, part = t % 8, own_row = t / 32 * 16 + t % 32 / 4;
      $0* const slabs = ($0*)shared;
      i32 totals[ROWS][COLUMNS] = {{0}};)",
             words_);
    write_tile_coordinates(w_, m_, size_, "(idx)blockIdx.x");
    for (const int side : {0, 1}) find_lines(side);
    write_slabs();
    write_epilogue(w_, m_, {size_, kThreads, 2, "own_row + r * 8", "c * 4 + t % 4 * 2"});
    w_.launch(tile_count(m_, size_), kThreads, kThreads, is_wide_ ? 1 : 2);
  }

 private:
  // Lines past the matrix repeat its last one, and their totals are not stored.
  void find_lines(int side) {
    w_.write(R"(
      idx starts$0[$1];
      UNROLL for (int p = 0; p < $1; ++p) {
        const idx place = LESSER(tile$0 * $2 + p * 32 + line, side$0 - 1);)",
             side, size_[side] / kLinesInPass, size_[side]);
    write_coordinates(w_, kernel_, m_.sides[side].axes, "place");
    const Dims& strides = kernel_.factors[side].strides;
    w_.write("starts$0[p] = $1;", side, w_.offset("i", Dims(strides.begin(), strides.end() - 1)));
    w_.close();
  }

  // Terms past the depth become 0. A slab past it is an empty group of copies, which keeps the count of groups.
  void write_copies(const char* slab) {
    w_.write(R"(
      if (($0) * 128 < depth) {
        const idx k = ($0) * 128 + part * 16;
        $1* const to = slabs + ((u32)($0) % STAGES * SLAB + line * 8 + (part ^ line % 8));)",
             slab, words_);
    for (const int side : {0, 1}) {
      const std::string factor =
          w_.pointer(StrCat("factor", side), DType::kI8, planner_.address(kernel_, kernel_.factors[side]));
      w_.write(
          "UNROLL for (int p = 0; p < $0; ++p) "
          "START_COPY($1, to + ($2 + p * 256), $3 + (starts$4[p] + LESSER(k, depth - 16)), k < depth);",
          size_[side] / kLinesInPass, words_, side * kTileRows * 8, factor, side);
    }
    w_.close();
    w_.write("END_COPIES();");
  }

  // An instruction on all accumulators, in the order of its fragments. Naming them also keeps the compiler from moving
  // a use of one across a wait.
  void write_asm(const std::string& instruction, std::string_view inputs = "") {
    std::vector<std::string> operands(size_[1] / 2);
    for (size_t i = 0; i < operands.size(); ++i) {
      operands[i] = Substitute(R"("+r"(totals[$0][$1]))", i / 2 % 2, i / 4 * 2 + i % 2);
    }
    w_.write(R"(asm volatile("$0" : $1 : $2 : "memory");)", instruction, absl::StrJoin(operands, ", "),
             std::string(inputs));
  }

  // A descriptor has the address in vectors, the 64 vectors from eight lines to the next eight, and the swizzle.
  void write_instructions() {
    const int count = size_[1] / 2;
    std::string totals = "%0";
    for (int i = 1; i < count; ++i) totals += StrCat(", %", i);
    w_.write(R"(
      const u64 layout = 1ull << 62 | 64ull << 32 | 1 << 16;
      const u64 first = layout | (u32)__cvta_generic_to_shared(lines) >> 4;)");
    write_asm("wgmma.fence.sync.aligned;");
    w_.unroll("v", kSlabTerms / 32);
    write_asm(Substitute("wgmma.mma_async.sync.aligned.m64n$0k32.s32.s8.s8 {$1}, %$2, %$3, 1;", size_[1], totals, count,
                         count + 1),
              R"("l"(first + (t / 128 * 512 + 2 * v)), "l"(first + (1024 + 2 * v)))");
    w_.close();
    w_.write(R"(asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");)");
  }

  // What the instructions compute, for the emulator.
  void write_plain_sums() {
    w_.write(R"(
      for (int r = 0; r < ROWS; ++r) for (int c = 0; c < COLUMNS; ++c) for (int v = 0; v < 8; ++v) {
        const int row = own_row + r * 8, column = 128 + c / 2 * 8 + t % 4 * 2 + c % 2;
        if (tile0 * 128 + row >= side0 || tile1 * COLUMNS * 4 + column - 128 >= side1) break;
        const i8* const a = (const i8*)&READ($0, lines + (row * 8 + (v ^ row % 8)));
        const i8* const b = (const i8*)&READ($0, lines + (column * 8 + (v ^ column % 8)));
        for (int e = 0; e < 16; ++e) totals[r][c] = (i32)((u32)totals[r][c] + (u32)(a[e] * b[e]));
      })",
             words_);
  }

  void write_wait(int pending) {
    w_.write("#ifdef __CUDACC__");
    write_asm(StrCat("wgmma.wait_group.sync.aligned ", pending, ";"));
    w_.write("#endif");
  }

  void write_slabs() {
    const int pending = is_wide_ ? 1 : 0;  // Slabs whose MMAs go on past a barrier.
    w_.fix("AHEAD", stages_ - 1 - pending);
    w_.write("UNROLL for (int slab = 0; slab < AHEAD; ++slab) {");
    write_copies("slab");
    w_.close();
    w_.write(R"(
      ROLLED for (idx slab = 0; slab * 128 < depth; ++slab) {
        AWAIT_COPIES(AHEAD - 1);
        #ifdef __CUDACC__
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
        #endif
        __syncthreads();
        const $0* const lines = slabs + (u32)slab % STAGES * SLAB;
        #ifdef __CUDACC__)",
             words_);
    write_instructions();
    w_.write("#else");
    write_plain_sums();
    w_.write("#endif");
    write_copies("slab + AHEAD");
    write_wait(pending);
    w_.close();
    if (pending > 0) write_wait(0);
  }

  Planner& planner_;
  const Matrices& m_;
  const Kernel& kernel_ = m_.kernel;
  const bool is_wide_ =
      m_.depth >= kWideDepth && tile_count(m_, kWide) >= kWideWaves * planner_.hardware().multiprocessors;
  const TileSize size_ = is_wide_ ? kWide : kNarrow;
  const int stages_ = is_wide_ ? 4 : 3;
  Writer w_{planner_, "warpgroup_product", reach_of(kernel_)};
  const std::string words_ = w_.vector_type(DType::kI32, 4);
};

}  // namespace

void emit_warpgroup_product(Planner& planner, const Matrices& matrices) { WarpgroupTile(planner, matrices).run(); }

}  // namespace isograd::cuda
