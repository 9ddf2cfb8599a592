// The tiled GEMM, C[M, N] = body(A[M, K] B[K, N]). A thread block computes one tile of C, and each of its threads holds
// ROWS x COLUMNS accumulators, `totals`. The block goes through K in slices of 8 or 16, by a two-stage pipeline:
//
//   global memory --fetch--> registers --stash--> shared memory, two buffers --multiply--> accumulators
//                            slice s + 2          slice s + 1                              slice s
//
// The kernel that this file writes:
//
//   for each tile that this block takes                                          run
//     find where the thread's lines of A and B start                             write_tile_place
//     fetch and stash slice 0; fetch slice 1; barrier                            write_depth_loop
//     for each chunk of 256 terms
//       for each of its slices, s                                                write_slice
//         multiply slice s out of one buffer                                     write_terms, write_update
//         stash slice s + 1 in the other; fetch slice s + 2; barrier             write_stash, write_fetch
//       add waiting totals, and push the sum                                     write_chunk_end
//     run the body on the accumulators, and store                                product_epilogue.cc
//
// A and B are treated alike, as side 0 and side 1, and names in the source end in the side's number. A "line" is a row
// of A or a column of B. M, N and K may each span several axes, which makes a convolution an implicit GEMM.
//
// The bits are the interpreter's because one thread does all the FMAs of an element's chunk, in the order of K, and
// the chunks' totals are added in the arithmetic's tree. Totals wait for that on a stack. Those that the very next
// chunk will take are "near", in shared memory. The others are "far", in global scratch, where each block has a stack.
// To bound that memory, a product with far totals launches only as many blocks as are resident.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>

#include "cuda/emit/product_epilogue.h"

namespace isograd::cuda {
namespace {

// f32 elements in a 32-byte sector, the unit in which global memory is read. Neighbouring threads should use all of
// one.
constexpr int kSectorElements = 8;
// Past so many waves of tiles, an uneven last one costs too little to earn a launch.
constexpr int64_t kMostWavesToSpread = 16;

// How a block's threads share the loads of one factor's slice. Neighbouring threads take neighbouring addresses, so
// that the loads coalesce. A thread makes several passes: `p` counts them along the lines, and `q` along K.
struct Fetch {
  bool is_along_depth = false;  // K is the factor's denser axis, so the stash must transpose.
  int width = 1;                // Elements in one load.
  int lanes = 1;                // The threads that are neighbours in memory.
  int line_step = 0;            // Lines from one pass to the next.
  int depth_step = 0;           // The same along K.
};

class TileEmitter {
 public:
  TileEmitter(Planner& planner, const Matrices& matrices, const Tile& tile)
      : planner_(planner), m_(matrices), tile_(tile), w_(planner, "product", reach_of(matrices.kernel)) {}

  void run() {
    planner_.note(tile_.of_thread[1] == 8 ? Feature::kLargeTile : Feature::kSmallTile);
    if (far_levels_ > 0) planner_.note(Feature::kFarTotals);
    const Hardware& hardware = planner_.hardware();
    const int shared_bytes = shared_bytes_of(m_, tile_);
    const int resident = std::min(tile_.resident, hardware.shared_bytes / shared_bytes);
    const int64_t tiles = tile_count(m_, tile_.size);
    const int64_t most_blocks = far_levels_ == 0 ? int64_t{1} << 24 : hardware.multiprocessors * resident;
    const int64_t stack_size = far_levels_ * tile_.size[0] * tile_.size[1];
    w_.pointer("stacks", dtype_, planner_.address(planner_.scratch(dtype_, std::min(tiles, most_blocks) * stack_size)));
    w_.number("stack_size", stack_size);
    w_.take_shared(shared_bytes);

    write_thread_places();
    write("ROLLED for (idx tile = ${first} + blockIdx.x; tile < ${end}; tile += gridDim.x) {",
          {{"first", w_.number("first_tile", 0)}, {"end", w_.number("end_tile", tiles)}});
    write_tile_place();
    write_depth_loop();
    write_epilogue(w_, m_, {tile_.size, tile_.threads(), vector_, line_of(0, "r"), line_of(1, "c")});
    write("__syncthreads();");
    w_.close();

    launch(tiles, resident, most_blocks);
  }

 private:
  // The GPU fills some multiprocessors before it gives others any block. So a last wave that is not full would take as
  // long as a full one. It gets a launch of its own, with so much shared memory that its blocks must spread out.
  void launch(int64_t tiles, int resident, int64_t most_blocks) {
    const auto launch_tiles = [&](int64_t first, int64_t end) {
      w_.change_number("first_tile", first);
      w_.change_number("end_tile", end);
      if (end > first) w_.launch(std::min(end - first, most_blocks), tile_.threads(), tile_.threads(), tile_.resident);
    };
    const Hardware& hardware = planner_.hardware();
    const int64_t wave = hardware.multiprocessors * resident;
    const int64_t last = tiles % wave;
    const int64_t on_each = ceil_div(last, hardware.multiprocessors);
    const bool spreads = last > 0 && on_each < resident && tiles < kMostWavesToSpread * wave;
    launch_tiles(0, spreads ? tiles - last : tiles);
    if (!spreads) return;
    planner_.note(Feature::kSpreadWave);
    w_.change_shared(hardware.shared_bytes / (on_each + 1) + 1024);
    launch_tiles(tiles - last, tiles);
  }

  // Elements from one k to the next in shared memory. The padding keeps vectors aligned, and puts the stores of a
  // transposing stash in different banks.
  [[nodiscard]] int pitch(size_t side) const { return tile_.size[side] + vector_; }

  Fetch plan_fetch(size_t side) {
    const Access& factor = kernel_.factors[side];
    const int inner = m_.sides[side].axes.back();
    const int64_t depth_stride = kernel_.depth.empty() ? 0 : std::abs(factor.strides.back());
    Fetch fetch{.is_along_depth = depth_stride != 0 && depth_stride < std::abs(factor.strides[inner])};
    const bool has_vectors = fetch.is_along_depth ? claim_depth_vectors(planner_, m_, side)
                                                  : kernel_.shape[inner] % vector_ == 0 &&
                                                        planner_.claim_vectors(kernel_, factor, inner, vector_);
    if (has_vectors) fetch.width = vector_;
    const int threads = tile_.threads();
    if (fetch.is_along_depth) {
      fetch.lanes = std::max(kSectorElements / fetch.width, threads / tile_.size[side]);
      fetch.line_step = threads / fetch.lanes;
      fetch.depth_step = fetch.lanes * fetch.width;
    } else {
      fetch.lanes = std::min(tile_.size[side] / fetch.width, threads);
      fetch.line_step = fetch.lanes * fetch.width;
      fetch.depth_step = threads / fetch.lanes;
    }
    return fetch;
  }

  [[nodiscard]] int line_passes(size_t side) const { return tile_.size[side] / fetches_[side].line_step; }
  [[nodiscard]] int depth_passes(size_t side) const { return slice_ / fetches_[side].depth_step; }
  // A thread's lines of the tile come in vectors, which are this many lines apart.
  [[nodiscard]] int spacing(size_t side) const { return tile_.size[side] / (tile_.of_thread[side] / vector_); }

  // Writes code that may use these placeholders, besides its own.
  void write(std::string_view code, Placeholders values = {}) {
    values.insert(values.end(), {{"float", type_}, {"vector", vectors_}, {"chunk_size", kDotChunk}});
    w_.write_named(code, values);
  }

  // The same for code about one factor.
  void write_side(size_t side, std::string_view code, Placeholders values = {}) {
    const Fetch& fetch = fetches_[side];
    values.insert(values.end(), {{"side", side},
                                 {"tile_lines", tile_.size[side]},
                                 {"spacing", spacing(side)},
                                 {"shared_start", side * slice_ * pitch(0)},
                                 {"pitch", pitch(side)},
                                 {"width", fetch.width},
                                 {"lanes", fetch.lanes},
                                 {"line_step", fetch.line_step},
                                 {"depth_step", fetch.depth_step},
                                 {"line_passes", line_passes(side)},
                                 {"depth_passes", depth_passes(side)}});
    write(code, std::move(values));
  }

  // A vector of a half type waits in pairs, which take half the registers.
  [[nodiscard]] bool is_in_pairs(size_t side) const {
    return is_half(kernel_.factors[side].dtype) && fetches_[side].width > 1;
  }
  [[nodiscard]] int loaded_words(size_t side) const { return fetches_[side].width / (is_in_pairs(side) ? 2 : 1); }

  // The type of one load of a factor.
  Placeholder loaded_type(size_t side) {
    return {"loaded",
            w_.vector_type(is_in_pairs(side) ? DType::kI32 : kernel_.factors[side].dtype, loaded_words(side))};
  }

  // Element e of the load in `next`, converted.
  [[nodiscard]] Placeholder fetched_term(size_t side) const {
    const std::string loaded = StrCat("next", side, "[q][p].e");
    return {"term", m_.term(side, is_in_pairs(side) ? StrCat("(f16)((u32)", loaded, "[e / 2] >> e % 2 * 16)")
                                                    : loaded + "[e]")};
  }

  // Declares the thread's two places in the tile. It computes the lines from `own0` and `own1`, and it fetches from
  // `line` and `deep` of each slice. A warp computes a patch of 4 by 8 threads where it can, so interleaved that each
  // vector load from shared memory is a broadcast to pairs of neighbours.
  void write_thread_places() {
    w_.fix("SLICE", slice_);
    w_.fix("VECTOR", vector_);
    w_.fix("THREADS", tile_.threads());
    w_.fix("ROWS", tile_.of_thread[0]);
    w_.fix("COLUMNS", tile_.of_thread[1]);
    w_.fix("BUFFER", slice_ * (pitch(0) + pitch(1)));
    write(R"(
      ${float}* const buffers = (${float}*)shared;
      const u32 t = threadIdx.x;)");
    const int across = tile_.size[1] / tile_.of_thread[1];
    if (across >= 8) {
      write(R"(
        const int own0 = (t / 32 / ${warps_across} * 4 + t % 32 / 16 * 2 + t % 2) * VECTOR;
        const int own1 = (t / 32 % ${warps_across} * 8 + t / 2 % 8) * VECTOR;)",
            {{"warps_across", across / 8}});
    } else {
      write("const int own0 = t / ${across} * VECTOR, own1 = t % ${across} * VECTOR;", {{"across", across}});
    }
    for (size_t side = 0; side < 2; ++side) {
      write_side(side, fetches_[side].is_along_depth
                           ? "const int line${side} = t / ${lanes}, deep${side} = t % ${lanes} * ${width};"
                           : "const int line${side} = t % ${lanes} * ${width}, deep${side} = t / ${lanes};");
    }
  }

  // Finds the offset of each line that the thread fetches. Lines past the edge of the matrix read the last ones again,
  // and the epilogue drops their results.
  void write_tile_place() {
    write_tile_coordinates(w_, m_, tile_.size, "tile");
    write_depth_range(w_, m_);
    for (size_t side = 0; side < 2; ++side) {
      const Fetch& fetch = fetches_[side];
      write_side(side,
                 "idx starts${side}[${line_passes}];\n"
                 "${loaded} next${side}[${depth_passes}][${line_passes}];",
                 {loaded_type(side)});
      w_.unroll("p", line_passes(side));
      write_side(side,
                 "const idx line = LESSER(tile${side} * ${tile_lines} + line${side} + p * ${line_step}, "
                 "side${side} - ${in_one_load});",
                 {{"in_one_load", fetch.is_along_depth ? 1 : fetch.width}});
      write_coordinates(w_, kernel_, m_.sides[side].axes, "line");
      Dims strides = kernel_.factors[side].strides;
      strides.resize(kernel_.shape.size());
      write_side(side, "starts${side}[p] = ${offset};", {{"offset", w_.offset("i", strides)}});
      w_.close();
    }
  }

  // Loads the slice that starts at k = `first` into the registers `next`. Past the end of K it reads the last terms
  // again. Tests around the loads would cost more, and a chain of them takes NVRTC 13 exponential time.
  void write_fetch(const char* first) {
    for (size_t side = 0; side < 2; ++side) {
      const Fetch& fetch = fetches_[side];
      const Access& factor = kernel_.factors[side];
      w_.unroll("q", depth_passes(side));
      write_side(side, "const idx k = LESSER(${first} + deep${side} + q * ${depth_step}, end - ${in_one_load});",
                 {{"first", first}, {"in_one_load", fetch.is_along_depth ? fetch.width : 1}});
      write_depth_coordinates(w_, m_);
      const std::string start = w_.pointer(StrCat("factor", side), factor.dtype, planner_.address(kernel_, factor));
      write_side(side,
                 "UNROLL for (int p = 0; p < ${line_passes}; ++p) "
                 "next${side}[q][p] = READ(${loaded}, ${factor} + (starts${side}[p] + ${offset}));",
                 {loaded_type(side), {"factor", start}, {"offset", w_.offset("k", depth_strides(kernel_, factor))}});
      w_.close();
    }
  }

  // Terms past the end of K become 0 in both factors. That changes at most the sign of a zero total, which the dot's
  // last addition of +0 hides.
  void write_padding(const char* first) {
    write("if (${first} + SLICE > end) {", {{"first", first}});
    for (size_t side = 0; side < 2; ++side) {
      w_.unroll("q", depth_passes(side));
      w_.unroll("p", line_passes(side));
      write_side(side,
                 "UNROLL for (int e = 0; e < ${words}; ++e) next${side}[q][p].e[e] = "
                 "${first} + deep${side} + q * ${depth_step} < end ? next${side}[q][p].e[e] : 0;",
                 {{"first", first}, {"words", loaded_words(side)}});
      w_.close(2);
    }
    w_.close();
  }

  // Moves the fetched slice from `next` to shared memory, where both factors are laid out as [k][line].
  // A factor of a half type is converted here.
  void write_stash(const char* first) {
    write_padding(first);
    for (size_t side = 0; side < 2; ++side) {
      w_.unroll("q", depth_passes(side));
      w_.unroll("p", line_passes(side));
      write_side(side,
                 "${float}* const to = buffers + (buffer + ${shared_start} + "
                 "(deep${side} + q * ${depth_step}) * ${pitch} + line${side} + p * ${line_step});");
      const Placeholder term = fetched_term(side);
      if (fetches_[side].is_along_depth) {
        write_side(side, "UNROLL for (int e = 0; e < ${width}; ++e) WRITE(${float}, to + e * ${pitch}) = ${term};",
                   {term});
      } else {
        write_side(side, R"(
          ${stashed} terms;
          UNROLL for (int e = 0; e < ${width}; ++e) terms.e[e] = ${term};
          WRITE(${stashed}, to) = terms;)",
                   {term, {"stashed", w_.vector_type(dtype_, fetches_[side].width)}});
      }
      w_.close(2);
    }
  }

  // Loads the thread's lines of both factors at this k of the slice, into one of two sets of registers.
  void write_terms(const char* set, const char* k) {
    for (size_t side = 0; side < 2; ++side) {
      write_side(
          side,
          "UNROLL for (int g = 0; g < ${count}; ++g) terms${side}[${set}][g] = "
          "READ(${vector}, buffers + (buffer + own${side} + (${shared_start} + (${k}) * ${pitch} + g * ${spacing})));",
          {{"count", tile_.of_thread[side] / vector_}, {"set", set}, {"k", k}});
    }
  }

  // The micro-kernel: a rank-1 update. Going back and forth along the rows lets each FMA reuse an operand of the one
  // before it.
  void write_update(const char* set) {
    w_.unroll("r", tile_.of_thread[0]);
    w_.unroll("j", tile_.of_thread[1]);
    write("const int c = r % 2 ? COLUMNS - 1 - j : j;");
    write("totals[r][c] = ${fma};",
          {{"fma", expression(Op::kFma, dtype_, dtype_, StrCat("terms0[", set, "][r / VECTOR].e[r % VECTOR]"),
                              StrCat("terms1[", set, "][c / VECTOR].e[c % VECTOR]"), "totals[r][c]")}});
    w_.close(2);
  }

  // Writes `code` for each vector of the thread's totals, with `own` for them and `slot` for their place on the stack.
  // The threads' slots are interleaved, so that the accesses coalesce.
  void for_each_stack_slot(const char* slots, std::string_view code, Placeholders values = {}) {
    write(R"(
      UNROLL for (int r = 0; r < ROWS; ++r) {
        UNROLL for (int c = 0; c < COLUMNS; c += VECTOR) {
          ${float}* const slot = ${slots} + t * VECTOR + (r * COLUMNS + c) * THREADS;
          ${float}* const own = totals[r] + c;)",
          {{"slots", slots}});
    write(code, std::move(values));
    w_.close(2);
  }

  void write_take(const char* slots) {
    for_each_stack_slot(slots, R"(
      const ${vector} earlier = READ(${vector}, slot);
      UNROLL for (int e = 0; e < VECTOR; ++e) own[e] = ${sum};)",
                        {{"sum", joined(Op::kAdd, dtype_, "earlier.e[e]", "own[e]")}});
  }

  void write_put(const char* slots) {
    for_each_stack_slot(slots, R"(
      ${vector} saved;
      UNROLL for (int e = 0; e < VECTOR; ++e) saved.e[e] = own[e], own[e] = 0;
      WRITE(${vector}, slot) = saved;)");
  }

  // Adds the waiting totals that the tree joins to this chunk's. Unless it is the last, pushes the sum and starts anew.
  // `joins` has a bit for each of their levels, and the lowest is the near one.
  void write_chunk_end() {
    const char* far = "stacks + (blockIdx.x * stack_size + (level - 1) * ROWS * COLUMNS * THREADS)";
    const char* near = "buffers + 2 * BUFFER";
    write(R"(
      const idx joins = stop == end ? chunk : chunk & ~(chunk + 1);
      if (joins != 0) {)");
    write_take(near);
    w_.close();
    if (far_levels_ > 0) {
      write(R"(
        int level = 0;
        ROLLED for (idx waiting = joins; waiting != 0; waiting >>= 1, ++level) {
          if ((joins & (joins - 1)) >> level & 1) {)");
      write_take(far);
      w_.close(2);
    }
    write("if (stop == end) break;\nif (chunk % 2 == 0 || stop + ${chunk_size} >= end) {");
    write_put(near);
    if (far_levels_ > 0) {
      write("} else {");
      write_put(far);
    }
    w_.close();
  }

  // One barrier for each slice is enough: a buffer is written only after the barrier that followed its last use. Each
  // fetch stands before a barrier, because ptxas, when short of registers, would otherwise move the loads down to their
  // use, where no FMAs hide their latency. Terms are loaded one update ahead, so the last update of a slice hides
  // the first loads of the next.
  void write_slice() {
    w_.unroll("k", slice_ - 1);
    write_terms("(k + 1) % 2", "k + 1");
    write_update("k % 2");
    w_.close();
    write("buffer = BUFFER - buffer;");
    write_stash("first + SLICE");
    write_fetch("first + 2 * SLICE");
    write("__syncthreads();");
    write_terms("0", "0");
    write_update("1");
  }

  void write_depth_loop() {
    write(R"(
      ${float} totals[ROWS][COLUMNS] = {{0}};
      int buffer = 0;)");
    write_fetch("begin");
    write_stash("begin");
    write_fetch("begin + SLICE");
    write(R"(
      __syncthreads();
      ${vector} terms0[2][ROWS / VECTOR], terms1[2][COLUMNS / VECTOR];
      ROLLED for (idx chunk = 0, first = begin;; ++chunk) {
        const idx stop = LESSER(end, first + ${chunk_size});)");
    write_terms("0", "0");
    write("ROLLED do {");
    write_slice();
    write("} while ((first += SLICE) < stop);");
    if (m_.depth_of_part > kDotChunk) {
      write_chunk_end();
    } else {
      write("break;");
    }
    w_.close();
  }

  // The line of the tile, along this side, of the thread's accumulator with this number.
  [[nodiscard]] std::string line_of(size_t side, const char* number) const {
    return Substitute("own$0 + $1 / VECTOR * $2 + $1 % VECTOR", side, number, spacing(side));
  }

  Planner& planner_;
  const Matrices& m_;
  const Kernel& kernel_ = m_.kernel;
  const Tile& tile_;
  const DType dtype_ = m_.dtype();
  const int vector_ = kVectorBytes / byte_size(dtype_);
  Writer w_;
  const std::string type_ = value_type(dtype_);
  const std::string vectors_ = w_.vector_type(dtype_, vector_);
  const std::array<Fetch, 2> fetches_ = {plan_fetch(0), plan_fetch(1)};
  const int slice_ = tile_.slice;
  // The levels of the stack that are in global memory. Three chunks need none.
  const int64_t far_levels_ =
      m_.depth_of_part <= 3 * kDotChunk
          ? 0
          : static_cast<int64_t>(std::bit_width(static_cast<uint64_t>((m_.depth_of_part - 1) / kDotChunk))) - 1;
};

}  // namespace

int shared_bytes_of(const Matrices& matrices, const Tile& tile) {
  const int size = byte_size(matrices.dtype());
  const int buffers = 2 * tile.slice * ((tile.size[0] + tile.size[1]) * size + 2 * kVectorBytes);
  const int waiting = matrices.depth_of_part > kDotChunk ? tile.size[0] * tile.size[1] * size : 0;
  return std::max(buffers + waiting, staged_bytes(matrices, tile.size));
}

void emit_tiled_product(Planner& planner, const Matrices& matrices, const Tile& tile) {
  TileEmitter(planner, matrices, tile).run();
}

}  // namespace isograd::cuda
