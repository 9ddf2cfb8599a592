#include "jit/product/product_tiling.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <tuple>

#include "passes/product_axes.h"

namespace isograd::jit {
namespace {

// The register tile.

// A tile is widened only while it keeps this many rows. With fewer, each load of B serves too few FMAs.
constexpr int kUsualRows = 6;
// Bounds on MR, and on NR in vectors. Only a tuning's tall tiles have more rows.
constexpr int kMostRows = 12;
constexpr int kMostVectors = 8;
// Bytes of B in each step, from which a tile is "wide". With fewer than kUsualRows rows, a wide tile uses B faster than
// L2 supplies it.
constexpr int64_t kWideStepBytes = 256;
// Up to this M, such low tiles would be a large part of the product, so it takes taller tiles of half the width.
constexpr int64_t kFewRows = 128;
// The usual MR of those tiles. A transposed A takes them too, because one aligned store packs 8 of its rows.
constexpr int64_t kNarrowRows = 8;

// Cache blocks.

// The most columns in a block. It binds where K is short, and keeps a strip of C small enough to stay in cache for the
// epilogue.
constexpr int64_t kWidestBlock = 1024;
// Bytes in one step of a block, below which it is not narrowed. Each block is one more pass over all of A.
constexpr int64_t kNarrowestBlockBytes = 1024;
// Bytes of a thread's stack of totals. Every strip of a run has a place on it, so this bounds the length of a run. With
// less, a large product packs B more often; with more, it only takes more scratch memory.
constexpr int64_t kStackBytes = int64_t{8704} << 10;

// Packing.

// Bytes from step to step. Steps that are further apart fall into few sets of L1, and evict each other unless packed.
constexpr int64_t kNearBytes = 256;
// Bytes that a chunk of one factor may span and still stay in L1 beside the other.
constexpr int64_t kResidentBytes = int64_t{16} << 10;
// Strips that must share a block of B to repay packing it. With fewer, tiles read B in place if they can.
constexpr int64_t kStripsToPack = 5;
// Strips in the shortest run that has to repack B. Packing costs about two strips' time, so it stays near a tenth.
constexpr int64_t kStripsToPackAgain = 20;
// If all of K is not packed at once, every run repacks B. So a thread claims all but 1/8 of what is left of its share
// at once, and not the usual half. A larger number would leave too little for an idle thread to take.
constexpr int64_t kPartsToPackAgain = 8;
// Tiles that must read a strip of A to repay copying it.
constexpr int64_t kTilesToCopyRows = 8;

// Threads.

// Estimated cycles in the shortest run. In a shorter one, claiming it and finding its addresses would show.
constexpr double kLeastRunCycles = 40000;
// Tasks for each thread, below which a slow thread or an odd task leaves the others idle for long.
constexpr int64_t kTasksPerThread = 4;
// A large product halves its blocks until it has this many tasks, if they stay kNarrowestBlockBytes wide.
constexpr int64_t kManyTasks = 64;
// K is split among threads only if it has this many chunks, and is this many times as long as M and as N. Otherwise
// writing and adding each group's copy of C costs more than the split saves.
constexpr int64_t kFewestChunksToGroup = 4;
constexpr int64_t kDepthToGroup = 8;
// With up to this many chunks for each thread, a short last group leaves one idle: for a tenth of the time at 9 or 18
// chunks on two. So threads share the columns instead, if they read A in place and each gets this many bytes of a step.
constexpr int64_t kFewChunks = 16;
constexpr int64_t kColumnBytesToShare = 512;
// Bytes of shared memory that the groups' copies of C may take, for each task that is wanted.
constexpr int64_t kGroupBytes = int64_t{1088} << 10;

// The bytes of L2 that one of `parts` equal tenants may count on. The bounds also cover an L2 of unknown size.
int64_t cache_part_bytes(const Compiler& compiler, int parts) {
  return std::clamp<int64_t>(compiler.tuning().l2_bytes / parts, 256 << 10, 512 << 10);
}

// Whether the rows of A fall into the same few sets of L1.
bool rows_alias(const Kernel& kernel, int axis) {
  return share_cache_sets(kernel.factors[0].strides[axis] * byte_size(kernel.factors[0].dtype));
}

bool has_contiguous_rows(const Kernel& kernel) { return depth_layout(kernel, kernel.factors[0]).strides == Dims{1}; }

bool can_copy_rows(const Kernel& kernel) {
  return has_contiguous_rows(kernel) && element_count(kernel.depth) >= kDotChunk;
}

// Chooses MR and NR. A tile that is v vectors wide needs MR * v accumulators, v registers for B and one for A.
void choose_tile(const Kernel& kernel, const Compiler& compiler, ProductTiling& tiling) {
  const int64_t rows = kernel.shape[tiling.tile_axis];
  const int lanes = compiler.vector_bytes() / byte_size(kernel.factors[0].dtype);
  const auto rows_beside = [&](int vectors) {
    return std::min(kMostRows, (compiler.vector_count() - 1) / vectors - 1);
  };
  int vectors = 1;
  while (vectors < kMostVectors && vectors * lanes < kernel.shape.back() &&
         rows_beside(2 * vectors) >= std::min<int64_t>(rows, kUsualRows)) {
    vectors *= 2;
  }
  int64_t tiles = ceil_div(rows, rows_beside(vectors));
  const bool is_transposed = kernel.factors[0].strides[tiling.tile_axis] == 1;
  const bool wants_taller = is_transposed || (rows <= kFewRows && rows % kUsualRows != 0);
  const bool is_wide = tiles > 1 && vectors * compiler.vector_bytes() >= kWideStepBytes;
  const Tuning& tuning = compiler.tuning();
  tiling.is_tall = is_wide && tuning.tall_tile_rows > 0 && !tiling.is_lanewise &&
                   (!rows_alias(kernel, tiling.tile_axis) || can_copy_rows(kernel));
  if (tiling.is_tall) {
    vectors /= 2;
    tiles = ceil_div(rows, tuning.tall_tile_rows);
  } else if (is_wide && wants_taller && tuning.halves_wide_tiles) {
    vectors /= 2;
    tiles = rows > kFewRows ? ceil_div(rows, kNarrowRows)
                            : std::max(rows / kNarrowRows, ceil_div(rows, rows_beside(vectors)));
  }
  tiling.tile_columns = vectors * lanes;
  tiling.tile_rows = static_cast<int>(ceil_div(rows, tiles));
}

// Estimated cycles for one element of C and one step of K. A core does two FMAs in a cycle, so a slot is half a cycle.
// A step of a tile takes as many slots as the slowest of its FMAs, its loads, the arrival of B and the FMAs' latency.
double cycles_for_a_row(const Kernel& kernel, const Compiler& compiler, const ProductTiling& tiling) {
  constexpr int64_t kChainsToFill = 9;  // Independent FMAs that hide their latency.
  const int64_t vectors = tiling.tile_columns * byte_size(kernel.factors[0].dtype) / compiler.vector_bytes();
  constexpr int64_t kBytesInSlot = 14;  // What L2 supplies.
  const int64_t arriving = vectors * compiler.vector_bytes() / kBytesInSlot;
  const auto of_tile = [&](int64_t rows) {
    return rows == 0 ? 0 : std::max({rows * vectors, rows + vectors + 2, arriving, kChainsToFill});
  };
  const int64_t rows = kernel.shape[tiling.tile_axis];
  const int64_t short_tiles = round_up(rows, tiling.tile_rows) - rows;
  const int64_t slots = (ceil_div(rows, tiling.tile_rows) - short_tiles) * of_tile(tiling.tile_rows) +
                        short_tiles * of_tile(tiling.tile_rows - 1);
  return static_cast<double>(slots) /
         static_cast<double>(2 * rows * std::min<int64_t>(tiling.tile_columns, kernel.shape.back()));
}

// Where M has several axes, chooses the one that tiles lie along. An inner axis's rows are closer in memory, so an
// outer one must be estimated a tenth faster.
ProductTiling choose_tile_axis(const Kernel& kernel, const Compiler& compiler) {
  constexpr double kClearGain = 0.9;
  ProductTiling best;
  double lowest = std::numeric_limits<double>::infinity();
  for (int axis = rank_of(kernel.shape) - 2; axis >= kernel.axis; --axis) {
    ProductTiling tiling{.tile_axis = axis, .is_lanewise = kernel.factors[0].strides[rank_of(kernel.shape) - 1] != 0};
    choose_tile(kernel, compiler, tiling);
    const double cycles = cycles_for_a_row(kernel, compiler, tiling);
    if (cycles < kClearGain * lowest) std::tie(best, lowest) = std::pair(tiling, cycles);
  }
  return best;
}

// Splits K among threads where C is small beside A and B. Unlike a split of M or N, it reads neither factor twice.
void choose_depth_groups(const Kernel& kernel, int64_t threads, int64_t wanted_tasks, ProductTiling& tiling) {
  const int64_t depth = element_count(kernel.depth);
  const int64_t chunks = tiling.group_chunks = ceil_div(depth, kDotChunk);
  const bool has_wide_shares =
      kernel.shape.back() * byte_size(kernel.factors[0].dtype) >= threads * kColumnBytesToShare;
  if (has_wide_shares && chunks <= threads * kFewChunks && !kernel.depth.empty() &&
      kernel.factors[0].strides.back() == 1)
    return;
  const int64_t rows = element_count(tiling.strips) * tiling.tile_rows;
  // Each group keeps a whole result until they are joined.
  const int64_t affordable =
      wanted_tasks * kGroupBytes / byte_size(kernel.factors[0].dtype) / element_count(kernel.shape);
  const int64_t groups = std::min(ceil_div(wanted_tasks, tiling.batches * tiling.column_blocks), affordable);
  if (groups < 2 || chunks < kFewestChunksToGroup || depth / kDepthToGroup < std::max(rows, kernel.shape.back()))
    return;
  tiling.group_chunks =
      static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::max<int64_t>(chunks / groups, 2))));
  tiling.depth_groups = ceil_div(chunks, tiling.group_chunks);
}

// The most columns of B whose whole K fits in L2, or 0 if keeping them would gain nothing.
int64_t columns_to_keep(const Kernel& kernel, const Compiler& compiler, const ProductTiling& tiling) {
  const int64_t depth = element_count(kernel.depth);
  if (depth <= kDotChunk || tiling.is_lanewise) return 0;
  // If M exceeds K, the stack of totals that this saves is larger than the kept B, which may then take more of L2.
  const int64_t room = cache_part_bytes(compiler, element_count(tiling.strips) * tiling.tile_rows > depth ? 2 : 4);
  return room / depth / byte_size(kernel.factors[0].dtype);
}

int64_t widest_block(const Kernel& kernel, const Compiler& compiler, const ProductTiling& tiling) {
  const int64_t size = byte_size(kernel.factors[0].dtype);
  const int64_t depth = element_count(kernel.depth);
  // One chunk of the block shares L2 with the next chunk, the strips of A that pass, and their totals.
  const int64_t room = cache_part_bytes(compiler, compiler.tuning().l2_parts_for_block);
  const int64_t widest = std::min(kWidestBlock, room / size / std::min(depth, kDotChunk));
  const int64_t kept = columns_to_keep(kernel, compiler, tiling);
  // A narrower block pays if its whole K then fits. Not for a transposed A, which is packed chunk by chunk.
  const bool narrows = has_contiguous_rows(kernel) && kept * size >= kNarrowestBlockBytes;
  return narrows ? std::min(widest, kept) : widest;
}

// Cuts N into blocks, and all the work into tasks and runs.
void choose_blocks(const Kernel& kernel, Compiler& compiler, ProductTiling& tiling) {
  const int64_t size = byte_size(kernel.factors[0].dtype);
  const int64_t depth = element_count(kernel.depth);
  const int64_t strips = element_count(tiling.strips);
  tiling.column_unit = std::max(widest_map_step(compiler), tiling.tile_columns);
  const int64_t units = ceil_div(kernel.shape.back(), tiling.column_unit);
  const int64_t widest = widest_block(kernel, compiler, tiling);
  tiling.column_blocks = ceil_div(units, std::max<int64_t>(widest / tiling.column_unit, 1));
  const auto block_columns = [&] {
    return std::min(ceil_div(units, tiling.column_blocks) * tiling.column_unit,
                    round_up(kernel.shape.back(), tiling.tile_columns));
  };

  const int64_t rows = element_count(kernel.shape) / kernel.shape.back();
  const double vectors =
      static_cast<double>(rows) * static_cast<double>(ceil_div(kernel.shape.back() * size, compiler.vector_bytes()));
  const double cycles = vectors * static_cast<double>(depth) / 2 + estimated_cycles(kernel);
  const int64_t worthwhile = compiler.tasks_for(cycles);
  tiling.is_threaded = worthwhile > 1;
  const int64_t threads = std::min<int64_t>(compiler.threads(), worthwhile);
  const int64_t enough = std::min(worthwhile, threads * kTasksPerThread);
  choose_depth_groups(kernel, threads, enough, tiling);
  const auto blocks = [&] { return tiling.batches * tiling.column_blocks * tiling.depth_groups; };
  // Threads that share a block each pack its B, and each further block reads A once more. Add blocks until every thread
  // has whole ones, unless M is so long that sharing costs less.
  for (; tiling.column_blocks < units && blocks() % threads != 0; ++tiling.column_blocks) {
    const int64_t tasks = blocks() * strips;
    const bool is_tall = 2 * tasks * tiling.tile_rows > threads * block_columns();
    if (is_tall && (tasks % threads == 0 || tasks >= enough)) break;
  }
  while (blocks() * strips < std::min(worthwhile, kManyTasks) && 2 * tiling.column_blocks <= units &&
         block_columns() * size >= 2 * kNarrowestBlockBytes) {
    compiler.note(Feature::kHalvedBlocks);
    tiling.column_blocks *= 2;
  }
  tiling.most_columns = block_columns();
  const int64_t tasks = blocks() * strips;
  const int64_t levels = std::bit_width(static_cast<uint64_t>(std::max<int64_t>((depth - 1) / kDotChunk, 2)));
  const int64_t fitting = kStackBytes / (levels * tiling.most_columns * tiling.tile_rows * size);
  tiling.runs = {
      .tasks = tasks,
      .block = strips,
      .longest =
          std::min(ceil_div(strips, depth <= kDotChunk ? 1 : ceil_div(strips, fitting)), ceil_div(tasks, threads)),
      .shortest = 1 + static_cast<int64_t>(std::min(kLeastRunCycles / cycles, 1.0) * static_cast<double>(tasks))};
}

// A factor is packed only where its layout needs it. Here a gap is the bytes from one step of K to the next.
void choose_packing(const Kernel& kernel, ProductTiling& tiling) {
  const int last = rank_of(kernel.shape) - 1;
  const int64_t steps = std::min(element_count(kernel.depth), kDotChunk);
  const auto gap_of = [&](const Access& factor) {
    const Layout depth = depth_layout(kernel, factor);
    return depth.rank() == 0 ? 0 : std::abs(depth.strides.back()) * byte_size(factor.dtype);
  };
  const int64_t row_gap = gap_of(kernel.factors[0]);
  const int64_t column_gap = gap_of(kernel.factors[1]);
  const bool is_contiguous = kernel.factors[1].strides[last] == 1 || kernel.shape[last] == 1;
  const int64_t size = byte_size(kernel.factors[0].dtype);
  const bool straddles_lines = column_gap % kCacheLine != 0 && column_gap * steps > kResidentBytes;
  tiling.packs_columns = !is_contiguous || tiling.uses_amx ||
                         (tiling.runs.longest >= kStripsToPack && (column_gap > kNearBytes || straddles_lines));
  tiling.packs_rows = !tiling.is_lanewise && tiling.strips.size() == 1 && steps > kUsualRows * 4 &&
                      (row_gap > kNearBytes || row_gap * steps > kResidentBytes) &&
                      tiling.most_columns > tiling.tile_columns;
  // Copying A pays only beside a narrow panel. A wide one evicts A from L1 wherever it lies.
  const bool repays_copy = tiling.tile_columns * size * steps <= kResidentBytes && tiling.tile_rows > 2 &&
                           tiling.most_columns >= kTilesToCopyRows * tiling.tile_columns;
  tiling.copies_rows = !tiling.is_lanewise && (repays_copy || tiling.is_tall) && can_copy_rows(kernel) &&
                       rows_alias(kernel, tiling.tile_axis);
}

// Decides whether a packed block serves all of K, and makes runs long enough to repay their packing.
void choose_reuse(const Kernel& kernel, const Compiler& compiler, ProductTiling& tiling) {
  const int64_t depth = element_count(kernel.depth);
  tiling.keeps_columns = tiling.depth_groups == 1 && !tiling.packs_rows &&
                         tiling.most_columns <= columns_to_keep(kernel, compiler, tiling);
  if (tiling.keeps_columns) tiling.runs.longest = tiling.runs.block;
  tiling.packs_once = tiling.packs_columns && (tiling.keeps_columns || depth <= kDotChunk);
  if (tiling.packs_columns) {
    tiling.runs.shortest = std::max(tiling.runs.shortest, tiling.packs_once ? kStripsToPack : kStripsToPackAgain);
    if (!tiling.packs_once) tiling.runs.parts = kPartsToPackAgain;
  }
}

// The task that has this fraction of the work before it. Tasks count by their columns, and all groups count alike.
int64_t task_at(double fraction, int64_t columns, const ProductTiling& tiling) {
  const double passes = fraction * static_cast<double>(tiling.batches * tiling.depth_groups);
  const double column = (passes - std::floor(passes)) * static_cast<double>(columns);
  const int64_t units = ceil_div(columns, tiling.column_unit);
  // The inverse of piece_of.
  const int64_t block = ((static_cast<int64_t>(column) / tiling.column_unit + 1) * tiling.column_blocks - 1) / units;
  const auto [begin, end] = piece_of(columns, tiling.column_unit, tiling.column_blocks, block);
  const double within = (column - static_cast<double>(begin)) / static_cast<double>(end - begin);
  return (static_cast<int64_t>(passes) * tiling.column_blocks + block) * tiling.runs.block +
         static_cast<int64_t>(within * static_cast<double>(tiling.runs.block));
}

// Blocks may differ in width, so equal numbers of tasks are not equal work. This moves the boundaries of the threads'
// shares, though a thread may then have to pack one more block.
void choose_shares(const Kernel& kernel, Compiler& compiler, ProductTiling& tiling) {
  const int threads = compiler.threads();
  if (!tiling.is_threaded || tiling.runs.tasks < threads) return;
  std::vector<int64_t> starts(threads);
  int64_t furthest_move = 0;
  for (int thread = 0; thread < threads; ++thread) {
    const int64_t even = task_at(static_cast<double>(thread) / threads, kernel.shape.back(), tiling);
    furthest_move = std::max(furthest_move, std::abs(even - tiling.runs.start_of_share(thread, threads)));
    const int64_t nearest_block = (even + tiling.runs.block / 2) / tiling.runs.block * tiling.runs.block;
    starts[thread] = std::abs(nearest_block - even) < kStripsToPack ? nearest_block : even;
  }
  if (furthest_move <= kStripsToPack) return;
  compiler.note(Feature::kWeighedShares);
  tiling.runs.share_starts = std::move(starts);
}

}  // namespace

Layout depth_layout(const Kernel& kernel, const Access& factor) {
  return Layout{kernel.depth, depth_strides(kernel, factor)}.collapsed();
}

Nest epilogue_of(Kernel kernel, int row_axis, int64_t row_stride, Compiler& compiler) {
  Step& product = *std::ranges::find(kernel.steps, Op::kDot, &Step::op);
  Access strip{static_cast<int>(kernel.buffers.size()), product.dtype, Dims(kernel.shape.size())};
  strip.strides[row_axis] = row_stride;
  strip.strides.back() = 1;
  product.op = Op::kInput;
  product.access = static_cast<int>(kernel.accesses.size());
  kernel.accesses.push_back(strip);
  kernel.axis = -1;
  return {kernel, compiler, "epilogue"};
}

Kernel as_rows_by_columns(Kernel kernel) {
  const int last = rank_of(kernel.shape) - 1;
  const bool is_lanewise = kernel.factors[0].strides[last] == 1 && kernel.factors[1].strides[last] == 1;
  orient_factors(kernel);
  // Either factor of a lanewise product can be B. It should be the one that more rows of a tile can share.
  if (is_lanewise && axes_with_role(kernel, {AxisRole::kColumn}).size > axes_with_role(kernel, {AxisRole::kRow}).size) {
    std::swap(kernel.factors[0], kernel.factors[1]);
  }
  // Otherwise the last axis is a batch axis that vectors cannot run along, and N becomes a new axis of size 1.
  const bool has_columns = is_lanewise || role_of(kernel, last) != AxisRole::kBatch;
  Dims order = identity_permutation(has_columns ? last : last + 1);
  // N is a single axis here, so any other column axis goes with the batch.
  const auto is_row = [&](int64_t axis) {
    const AxisRole role = role_of(kernel, static_cast<int>(axis));
    return role == AxisRole::kRow || role == AxisRole::kRepeat;
  };
  std::ranges::sort(order, {}, [&](int64_t axis) { return std::pair(is_row(axis), axis); });
  const auto batch_axes = static_cast<int>(std::ranges::find_if(order, is_row) - order.begin());
  if (batch_axes == rank_of(order)) order.push_back(-1);
  order.push_back(has_columns ? last : -1);
  kernel = with_axes(std::move(kernel), order);
  kernel.axis = batch_axes;
  return kernel;
}

ProductTiling choose_tiling(const Kernel& kernel, const Sums& sums, Compiler& compiler) {
  ProductTiling tiling = choose_tile_axis(kernel, compiler);
  tiling.uses_amx = compiler.unit() == IntegerUnit::kAmx && sums.terms == Terms::kBytes;
  if (tiling.uses_amx) {
    const int64_t rows = kernel.shape[tiling.tile_axis];
    tiling.tile_rows = static_cast<int>(ceil_div(rows, ceil_div(rows, Tiles::kSide)));
    tiling.tile_columns = Tiles::kSide;
  }
  tiling.batches = element_count(Dims(kernel.shape.begin(), kernel.shape.begin() + kernel.axis));
  tiling.strips.assign(kernel.shape.begin() + kernel.axis, kernel.shape.end() - 1);
  tiling.strips[tiling.tile_axis - kernel.axis] = ceil_div(kernel.shape[tiling.tile_axis], tiling.tile_rows);
  choose_blocks(kernel, compiler, tiling);
  choose_packing(kernel, tiling);
  choose_reuse(kernel, compiler, tiling);
  choose_shares(kernel, compiler, tiling);
  // A tile of very few rows waits for its FMAs' latency. So where MR does not divide M, several tiles each give up one
  // row. If A is packed, its panels must be equal, and the last tile alone is short.
  const int64_t rows = kernel.shape[tiling.tile_axis];
  const int64_t tiles = ceil_div(rows, tiling.tile_rows);
  const int64_t missing = tiles * tiling.tile_rows - rows;
  const int64_t short_tiles = tiling.packs_rows ? std::min<int64_t>(missing, 1) : missing;
  tiling.full_tiles = tiles - short_tiles;
  tiling.short_rows = missing == 0 ? 0 : static_cast<int>(tiling.tile_rows - missing / short_tiles);
  return tiling;
}

}  // namespace isograd::jit
