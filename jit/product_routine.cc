// A run of strips goes through the depth chunk by chunk. The totals of the chunks join like the carries of a binary
// counter, which is `tree`'s order. After the last chunk, each strip goes through the kernel's body while it is hot.
// Where the depth is cut into groups, a run leaves its total in shared memory, and a second round joins those.
#include <bit>
#include <cstring>
#include <optional>

#include "ir/limits.h"
#include "jit/nest.h"
#include "jit/pack.h"
#include "jit/product_tiling.h"
#include "jit/routines.h"
#include "jit/strip.h"
#include "jit/thread_pool.h"

namespace isograd::jit {
namespace {

// Enough that a packed step uses whole cache lines of its source.
constexpr int64_t kStripsPackedTogether = 8;
// Few enough that their stack of totals stays in cache.
constexpr int64_t kStripsJoinedTogether = 8;
constexpr int64_t kFirstLevelBytes = int64_t{32} << 10;
// A smaller array is likely to be in the second-level cache.
constexpr int64_t kColdBytes = int64_t{128} << 10;

// One factor as it lies in memory, and as the tiles read it.
struct Factor {
  Access access;
  Depth source;
  std::unique_ptr<MemoryReservation> table_memory;
  Depth packed;
  Function pack = nullptr;
  int64_t panel_bytes = 0;
  // While one piece of it is in use, so many strips share out the next, and fetch it.
  int64_t fetching_strips = 0;
  int64_t share_gap = 0;
  size_t lookahead = 0;
  std::vector<int64_t> fronts;  // By chunk, if a table gives the depth: where the part to fetch starts.

  [[nodiscard]] const Depth& as_read() const { return pack != nullptr ? packed : source; }
};

// Where a chunk starts in both factors.
struct Start {
  Pointer rows = 0;
  Pointer columns = 0;
};

bool is_cold(const Kernel& kernel, const Access& access) {
  Dims shape = kernel.shape;
  if (access.strides.size() > shape.size()) shape.insert(shape.end(), kernel.depth.begin(), kernel.depth.end());
  const auto [low, high] = Layout{shape, access.strides}.span();
  return (high - low) * byte_size(access.dtype) > kColdBytes;
}

class ProductRoutine final : public Routine {
 public:
  ProductRoutine(const Kernel& kernel, Compiler& compiler)
      : shape_(kernel.shape),
        batch_axes_(kernel.axis),
        tiling_(choose_tiling(kernel, compiler)),
        size_(byte_size(kernel.factors[0].dtype)),
        depth_(element_count(kernel.depth)),
        chunks_(ceil_div(depth_, kDotChunk)) {
    rows_ = make_factor(kernel, compiler, 0, tiling_.tile_axis, tiling_.tile_rows, tiling_.packs_rows);
    columns_ = make_factor(kernel, compiler, 1, last(), tiling_.tile_columns, tiling_.packs_columns);
    if (tiling_.copies_rows) make_row_copy(compiler);
    if (tiling_.packs_rows) compiler.note(Feature::kPackedRows);
    if (!tiling_.packs_columns) compiler.note(Feature::kUnpackedColumns);
    if (chunks_ > 1) compiler.note(Feature::kChunkTree);
    if (tiling_.keeps_columns) compiler.note(Feature::kKeptColumns);
    if (is_grouped()) compiler.note(Feature::kDepthGroups);
    if (tiling_.is_lanewise) compiler.note(Feature::kLanewise);
    make_epilogue(kernel, compiler);
    make_strips(compiler, choose_lookaheads(kernel, compiler));

    packed_rows_at_ = columns_.panel_bytes * (tiling_.most_columns / tiling_.tile_columns);
    strip_at_ = packed_rows_at_ + rows_.panel_bytes * strips_in_piece();
    levels_at_ = strip_at_ + strip_bytes();
  }

  void run(const Pointer* slots, const Workspace& workspace) const override {
    const int threads = tiling_.is_threaded ? workspace.threads : 1;
    const int64_t group_tasks = tasks_in_group();
    absl::InlinedVector<int64_t, 16> last_block(threads, -1);
    parallel_runs(threads, tiling_.runs, [&](int64_t begin, int64_t end, int thread) {
      const int64_t block = begin / tiling_.runs.block;
      const bool is_packed = tiling_.packs_once && std::exchange(last_block[thread], block) == block;
      Start next;
      if (end < tiling_.runs.tasks && rows_.fetching_strips + columns_.fetching_strips > 0) {
        next = Run(*this, slots, 0, end % group_tasks, 1).start_of(end / group_tasks * tiling_.group_chunks);
        if (tiling_.packs_once && end % tiling_.runs.block != 0) next.columns = 0;
      }
      Run(*this, slots, workspace.scratch(thread), begin % group_tasks, end - begin)
          .multiply(begin / group_tasks, is_packed, workspace.shared + begin * strip_bytes(), next);
    });
    if (!is_grouped()) return;
    const Runs joins{group_tasks, tiling_.runs.block, std::min(tiling_.runs.longest, kStripsJoinedTogether)};
    parallel_runs(threads, joins, [&](int64_t begin, int64_t end, int thread) {
      Run(*this, slots, workspace.scratch(thread), begin, end - begin)
          .join_groups(workspace.shared + begin * strip_bytes());
    });
  }

  [[nodiscard]] int64_t task_count() const override { return tiling_.is_threaded ? tiling_.runs.tasks : 1; }

  [[nodiscard]] int64_t scratch_bytes() const override {
    const int64_t leaves = is_grouped() ? 2 * std::max(tiling_.group_chunks, tiling_.depth_groups) : chunks_;
    return levels_at_ + std::bit_width(static_cast<uint64_t>(leaves - 1)) * level_bytes();
  }

  [[nodiscard]] int64_t shared_bytes() const override { return is_grouped() ? tiling_.runs.tasks * strip_bytes() : 0; }

 private:
  class Run {
   public:
    Run(const ProductRoutine& routine, const Pointer* slots, Pointer scratch, int64_t task, int64_t strips)
        : r_(routine),
          t_(routine.tiling_),
          slots_(slots),
          scratch_(scratch),
          box_(routine.shape_, slots, 0),
          first_strip_(task % t_.runs.block),
          end_strip_(first_strip_ + strips) {
      task /= t_.runs.block;
      const auto [begin, end] = piece_of(r_.shape_.back(), t_.column_unit, t_.column_blocks, task % t_.column_blocks);
      box_.set_range(r_.last(), begin, end);
      task /= t_.column_blocks;
      for (int axis = r_.batch_axes_ - 1; axis >= 0; task /= r_.shape_[axis--]) {
        box_.set_range(axis, task % r_.shape_[axis], task % r_.shape_[axis] + 1);
      }
      box_.set_own_slots(&strip_slot_);
      call_.whole_panels = (end - begin) / t_.tile_columns;
      call_.has_last_panel = (end - begin) % t_.tile_columns;
    }

    Start start_of(int64_t chunk) {
      go_to(first_strip_);
      return {r_.rows_.source.start(address(r_.rows_.access), chunk * kDotChunk),
              r_.columns_.source.start(address(r_.columns_.access), chunk * kDotChunk)};
    }

    void multiply(int64_t group, bool is_packed, Pointer total, Start next_run) {
      const Pointer columns = address(r_.columns_.access);
      const int64_t count = std::min(t_.group_chunks, r_.chunks_ - group * t_.group_chunks);
      const int64_t together = t_.keeps_columns ? count : 1;
      for (int64_t first = 0; first < count; first += together) {
        const int64_t start = (group * t_.group_chunks + first) * kDotChunk;
        const Pointer panels =
            is_packed ? scratch_ : find_columns(columns, start, std::min(together * kDotChunk, r_.depth_ - start));
        next_ = first + together < count ? start_of(start / kDotChunk + 1) : next_run;
        for (int64_t strip = first_strip_; strip < end_strip_; ++strip) {
          go_to(strip);
          fetch_share(r_.columns_, next_.columns, strip - first_strip_);
          const Pointer rows = address(r_.rows_.access);
          for (int64_t chunk = first, k = start; chunk < first + together; ++chunk, k += kDotChunk) {
            call_.steps = std::min(kDotChunk, r_.depth_ - k);
            call_.panels = r_.columns_.as_read().start(panels, k - start);
            call_.panel_table = r_.columns_.source.table_at(k);
            find_rows(rows, strip, k);
            run_strip(strip, waiting_before(chunk, count), chunk + 1 == count && !r_.is_grouped());
          }
        }
      }
      if (r_.is_grouped()) copy_level(total, level(0));
    }

    // Each group's total goes on the stack, and a tile of no steps, which is +0, joins it to those below.
    void join_groups(Pointer first_total) {
      for (int64_t group = 0; group < t_.depth_groups; ++group) {
        const int waiting = waiting_before(group, t_.depth_groups);
        copy_level(level(waiting), first_total + group * r_.tasks_in_group() * r_.strip_bytes());
        ++call_.levels_to_join;
        for (int64_t strip = first_strip_; strip < end_strip_; ++strip) {
          go_to(strip);
          run_strip(strip, waiting + 1, group + 1 == t_.depth_groups);
        }
      }
    }

   private:
    // Of the first element of the box.
    [[nodiscard]] Pointer address(const Access& access) const {
      int64_t position = access.offset;
      for (int axis = 0; axis <= r_.last(); ++axis) position += box_.begin(axis) * access.strides[axis];
      return slots_[access.slot] + position * byte_size(access.dtype);
    }

    void go_to(int64_t strip) {
      const bool is_next = strip == std::exchange(strip_, strip) + 1;
      if (is_next && box_.end(r_.last() - 1) < r_.shape_[r_.last() - 1]) {
        set_index(r_.last() - 1, ++inner_index_);
        return;
      }
      inner_index_ = strip % t_.strips.back();
      for (int axis = r_.last() - 1; axis >= r_.batch_axes_; --axis) {
        set_index(axis, strip % t_.strips[axis - r_.batch_axes_]);
        strip /= t_.strips[axis - r_.batch_axes_];
      }
    }

    void set_index(int axis, int64_t index) {
      const auto start = [&](int64_t tile) {
        return tile * t_.tile_rows - std::max<int64_t>(tile - t_.tall_tiles, 0) * (t_.tile_rows - t_.short_rows);
      };
      axis == t_.tile_axis ? box_.set_range(axis, start(index), start(index + 1))
                           : box_.set_range(axis, index, index + 1);
    }

    void fetch_share(const Factor& factor, Pointer piece, int64_t share) {
      if (factor.fetching_strips == 0) return;
      call_.ahead[factor.lookahead] =
          piece != 0 && share < factor.fetching_strips ? piece + share * factor.share_gap : 0;
    }

    // Where the tiles find these steps of the columns.
    [[nodiscard]] Pointer find_columns(Pointer columns, int64_t k, int64_t steps) const {
      const Pointer source = r_.columns_.source.start(columns, k);
      if (r_.columns_.pack == nullptr) return source;
      const PackArguments pack{
          source, r_.columns_.source.table_at(k), scratch_, steps, call_.whole_panels, call_.has_last_panel};
      r_.columns_.pack(&pack);
      return scratch_;
    }

    void find_rows(Pointer rows, int64_t strip, int64_t k) {
      call_.rows = r_.rows_.source.start(rows, k);
      call_.row_table = r_.rows_.source.table_at(k);
      const int64_t place = t_.packs_rows ? (strip - first_strip_) % kStripsPackedTogether : 0;
      const int64_t to_next = r_.strips_in_piece() - place;
      const Pointer below = call_.rows + to_next * t_.tile_rows * r_.rows_.access.strides[t_.tile_axis] * r_.size_;
      const int64_t front = r_.rows_.fronts.empty() ? 0 : r_.rows_.fronts[k / kDotChunk];
      fetch_share(r_.rows_, strip + to_next < end_strip_ ? below + front : next_.rows, place);
      if (r_.rows_.pack == nullptr) return;
      const Pointer panels = scratch_ + r_.packed_rows_at_;
      if (t_.copies_rows) {
        const int64_t line = kCacheLine / r_.size_;
        const PackArguments copy{
            call_.rows,        0, panels, box_.end(t_.tile_axis) - box_.begin(t_.tile_axis), call_.steps / line,
            call_.steps % line};
        r_.rows_.pack(&copy);
      } else if (place == 0) {
        const int64_t rows = std::min(std::min(kStripsPackedTogether, end_strip_ - strip) * t_.tile_rows,
                                      r_.shape_[t_.tile_axis] - box_.begin(t_.tile_axis));
        const PackArguments pack{call_.rows,  call_.row_table,     panels,
                                 call_.steps, rows / t_.tile_rows, rows % t_.tile_rows};
        r_.rows_.pack(&pack);
      }
      call_.rows = panels + place * r_.rows_.panel_bytes;
    }

    [[nodiscard]] Pointer level(int index) const { return scratch_ + r_.levels_at_ + index * r_.level_bytes(); }

    void copy_level(Pointer to, Pointer from) const {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): scratch is passed as generated code takes it.
      std::memcpy(reinterpret_cast<void*>(to), reinterpret_cast<const void*>(from),
                  (end_strip_ - first_strip_) * r_.strip_bytes());
    }

    // The levels on the stack when leaf `index` of a tree comes. Sets how many of them it joins.
    int waiting_before(int64_t index, int64_t leaves) {
      const int waiting = std::popcount(static_cast<uint64_t>(index));
      call_.levels_to_join = index + 1 == leaves ? waiting : std::countr_one(static_cast<uint64_t>(index));
      return waiting;
    }

    void run_strip(int64_t strip, int waiting, bool is_last) {
      call_.free_level = level(waiting) + (t_.keeps_columns ? 0 : strip - first_strip_) * r_.strip_bytes();
      call_.result = !is_last ? 0 : r_.result_ ? address(*r_.result_) : scratch_ + r_.strip_at_;
      for (size_t i = 0; i < r_.fetched_.size(); ++i) call_.ahead[i] = is_last ? address(r_.fetched_[i]) : 0;
      const int64_t first_row = box_.begin(t_.tile_axis);
      (box_.end(t_.tile_axis) - first_row == t_.tile_rows ? r_.tall_strip_ : r_.short_strip_)(&call_);
      if (!is_last || r_.result_) return;
      strip_slot_ = call_.result - (first_row * t_.most_columns + box_.begin(r_.last())) * r_.size_;
      r_.epilogue_(box_);
    }

    const ProductRoutine& r_;
    const ProductTiling& t_;
    const Pointer* slots_;
    Pointer scratch_;
    Box box_;
    int64_t first_strip_;
    int64_t end_strip_;
    int64_t strip_ = -2;  // Where the box is.
    int64_t inner_index_ = 0;
    Pointer strip_slot_ = 0;
    Start next_;
    StripArguments call_{};
  };

  [[nodiscard]] int last() const { return rank_of(shape_) - 1; }
  [[nodiscard]] bool is_grouped() const { return tiling_.depth_groups > 1; }
  [[nodiscard]] int64_t strips_in_piece() const { return tiling_.packs_rows ? kStripsPackedTogether : 1; }
  [[nodiscard]] int64_t tasks_in_group() const { return tiling_.runs.tasks / tiling_.depth_groups; }
  [[nodiscard]] int64_t strip_bytes() const {
    return round_up(tiling_.tile_rows * tiling_.most_columns * size_, kCacheLine);
  }
  [[nodiscard]] int64_t level_bytes() const {
    return (tiling_.keeps_columns ? 1 : tiling_.runs.longest) * strip_bytes();
  }

  // As a tile reads them.
  [[nodiscard]] int64_t row_gap() const {
    if (tiling_.copies_rows) return kDotChunk * size_ + kCacheLine;
    return (tiling_.packs_rows ? 1 : rows_.access.strides[tiling_.tile_axis]) * size_;
  }

  Factor make_factor(const Kernel& kernel, Compiler& compiler, size_t which, int axis, int width, bool packs) const {
    Factor factor{.access = kernel.factors[which]};
    Layout depth = depth_layout(kernel, factor.access);
    const bool is_contiguous = depth.rank() > 0 && depth.strides.back() == 1;
    for (int64_t& stride : depth.strides) stride *= size_;
    if (depth.rank() > 1) {
      compiler.note(Feature::kDepthTable);
      factor.table_memory = std::make_unique<MemoryReservation>(depth_ * 8, "the addresses of a product's terms");
      factor.source.table = positions(depth);
      factor.source.run_steps = depth.shape.back();
      factor.source.run_stride = depth.strides.back();
    } else if (depth.rank() == 1) {
      factor.source.stride = depth.strides[0];
    }
    if (!packs) return factor;
    factor.packed.stride = width * size_;
    // The extra line keeps equal steps of all the panels out of one cache set.
    factor.panel_bytes =
        round_up((tiling_.keeps_columns ? depth_ : std::min(depth_, kDotChunk)) * factor.packed.stride, kCacheLine) +
        kCacheLine;
    const PanelFormat format{.dtype = factor.access.dtype,
                             .source_stride = factor.access.strides[axis],
                             .width = width,
                             .last_width = static_cast<int>(shape_[axis] % width),
                             .panel_bytes = factor.panel_bytes,
                             .step_bytes = factor.packed.stride,
                             .contiguous_steps = !is_contiguous      ? 1
                                                 : depth.rank() == 1 ? kDotChunk
                                                                     : depth.shape.back()};
    factor.pack = emit_pack(compiler, format, factor.source);
    return factor;
  }

  // Packing with the roles exchanged: a row is a step, and a cache line of it a panel.
  void make_row_copy(Compiler& compiler) {
    compiler.note(Feature::kCopiedRows);
    const auto line = static_cast<int>(kCacheLine / size_);
    const PanelFormat format{.dtype = rows_.access.dtype,
                             .source_stride = 1,
                             .width = line,
                             .last_width = static_cast<int>(depth_ % line),
                             .panel_bytes = kCacheLine,
                             .step_bytes = row_gap(),
                             .is_cold = false};
    rows_.pack = emit_pack(compiler, format, {.stride = rows_.access.strides[tiling_.tile_axis] * size_});
    rows_.packed.stride = size_;
    rows_.panel_bytes = tiling_.tile_rows * row_gap();
  }

  void make_epilogue(Kernel kernel, Compiler& compiler) {
    if (kernel.steps.size() == 2 && kernel.steps[0].op == Op::kDot && kernel.steps[1].op == Op::kQuiet &&
        kernel.stores.size() == 1) {
      const Access& target = kernel.accesses[kernel.stores[0].access];
      if (target.strides.back() == 1 || shape_.back() == 1) result_ = target;
      if (result_) return;
    }
    compiler.note(Feature::kEpilogue);
    Access strip{static_cast<int>(kernel.buffers.size()), rows_.access.dtype, Dims(shape_.size())};
    strip.strides[tiling_.tile_axis] = tiling_.most_columns;
    strip.strides.back() = 1;
    Step& product = *std::ranges::find(kernel.steps, Op::kDot, &Step::op);
    product.op = Op::kInput;
    product.access = static_cast<int>(kernel.accesses.size());
    kernel.accesses.push_back(strip);
    kernel.axis = -1;
    epilogue_ = Nest(kernel, compiler, "epilogue");
  }

  // What the body touches in the same strip, and then the next piece of each factor.
  std::vector<Lookahead> choose_lookaheads(const Kernel& kernel, Compiler& compiler) {
    std::vector<Lookahead> chosen;
    for (const Access& access : kernel.accesses) {
      if (chosen.size() + kernel.factors.size() == kMostLookaheads) break;
      if (access.slot == Access::kNoSlot || access.strides.back() != 1 || !is_cold(kernel, access)) continue;
      const int64_t size = byte_size(access.dtype);
      const int64_t bytes = tiling_.tile_columns * size;
      chosen.push_back({{tiling_.tile_rows, access.strides[tiling_.tile_axis] * size, bytes}, bytes});
      fetched_.push_back(access);
    }
    const auto share_out = [&](Factor& factor, int axis, int64_t lanes, int64_t strips) {
      const int64_t lane_gap = factor.access.strides[axis] * size_;
      const int64_t steps = std::min(depth_, kDotChunk);
      const bool runs_deep = factor.source.stride == size_;
      if (!factor.source.is_even() || (!runs_deep && lane_gap != size_) || !is_cold(kernel, factor.access)) return;
      Region piece =
          runs_deep ? Region{lanes, lane_gap, steps * size_} : Region{steps, factor.source.stride, lanes * size_};
      const int64_t runs = std::exchange(piece.runs, ceil_div(piece.runs, strips));
      factor.fetching_strips = ceil_div(runs, piece.runs);
      factor.share_gap = piece.runs * piece.gap;
      factor.lookahead = chosen.size();
      chosen.push_back(Lookahead::spread(piece, tiling_.most_columns / tiling_.tile_columns));
    };
    if (!tiling_.is_lanewise) {
      share_out(rows_, tiling_.tile_axis, strips_in_piece() * tiling_.tile_rows, strips_in_piece());

      share_out(columns_, last(), tiling_.most_columns, tiling_.runs.longest);
    }
    if (!tiling_.is_lanewise && !tiling_.packs_rows && rows_.source.run_stride == size_ &&
        is_cold(kernel, rows_.access)) {
      compiler.note(Feature::kWindowFronts);
      rows_.lookahead = chosen.size();
      chosen.push_back(fetch_fronts_of_windows());
    }
    if (!chosen.empty()) compiler.note(Feature::kLookahead);
    return chosen;
  }

  // Windows that slide over an image find most of their elements in cache. Only those furthest ahead are new.
  Lookahead fetch_fronts_of_windows() {
    const int64_t gap = rows_.access.strides[tiling_.tile_axis] * size_;
    const int64_t bytes = std::min(std::abs(gap), std::min(rows_.source.run_steps, kDotChunk) * size_);
    for (int64_t k = 0; k < depth_; k += kDotChunk) {
      const auto chunk = std::span(rows_.source.table).subspan(k, std::min(kDotChunk, depth_ - k));
      rows_.fronts.push_back(std::ranges::max(chunk) + size_ - bytes);
    }
    rows_.fetching_strips = 1;
    return Lookahead::spread({tiling_.tile_rows, gap, bytes}, tiling_.most_columns / tiling_.tile_columns);
  }

  void make_strips(Compiler& compiler, std::vector<Lookahead> lookaheads) {
    const int axis = tiling_.tile_axis;
    StripFormat format{
        .dtype = rows_.access.dtype,
        .rows = tiling_.tile_rows,
        .width = tiling_.tile_columns,
        .last_width = static_cast<int>(shape_.back() % tiling_.tile_columns),
        .row_gap = row_gap(),
        .is_lanewise = tiling_.is_lanewise,
        .panel_gap = tiling_.packs_columns ? columns_.panel_bytes : tiling_.tile_columns * size_,
        .panels_are_padded = tiling_.packs_columns,
        .fetches_panels = !tiling_.keeps_columns && tiling_.packs_columns &&
                          columns_.panel_bytes * (tiling_.most_columns / tiling_.tile_columns) > kFirstLevelBytes,
        .result_row_gap = (result_ ? result_->strides[axis] : tiling_.most_columns) * size_,
        .quiets_result = result_.has_value(),
        .level_gap = chunks_ > 1 ? level_bytes() : 0,
        .fetches_levels = !tiling_.keeps_columns,
        .lookaheads = std::move(lookaheads)};
    tall_strip_ = emit_strip(compiler, format, rows_.as_read(), columns_.as_read());
    format.rows = tiling_.short_rows;
    if (format.rows > 0) short_strip_ = emit_strip(compiler, format, rows_.as_read(), columns_.as_read());
  }

  Dims shape_;
  int batch_axes_;
  ProductTiling tiling_;
  int64_t size_;
  int64_t depth_;
  int64_t chunks_;
  Factor rows_;
  Factor columns_;
  std::optional<Access> result_;  // Where the tiles store, if the body does no more than that.
  std::vector<Access> fetched_;   // Those of the body's that have a lookahead.
  Nest epilogue_;
  Function tall_strip_ = nullptr;
  Function short_strip_ = nullptr;
  // Scratch holds the packed columns, then these.
  int64_t packed_rows_at_ = 0;
  int64_t strip_at_ = 0;
  int64_t levels_at_ = 0;
};

}  // namespace

std::unique_ptr<Routine> product_routine(Kernel kernel, Compiler& compiler) {
  return std::make_unique<ProductRoutine>(as_rows_by_columns(std::move(kernel)), compiler);
}

}  // namespace isograd::jit
