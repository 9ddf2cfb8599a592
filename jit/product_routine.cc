// A run of strips goes through the depth chunk by chunk. The totals of the chunks join like the carries of a binary
// counter, which is `tree`'s order. After the last chunk, each strip goes through the kernel's body while it is hot.
// Where the depth is cut into groups, a run leaves its total in shared memory, and a second round joins those.
#include <bit>
#include <cstring>

#include "jit/pack.h"
#include "jit/product_code.h"
#include "jit/routines.h"
#include "jit/strip.h"
#include "jit/thread_pool.h"
#include "jit/zero_taps.h"

namespace isograd::jit {
namespace {

// Few enough that their stack of totals stays in cache.
constexpr int64_t kStripsJoinedTogether = 8;

// Where a chunk starts in both factors.
struct Start {
  Pointer rows = 0;
  Pointer columns = 0;
};

class Run {
 public:
  Run(const ProductCode& code, const Pointer* slots, Pointer scratch, int64_t task, int64_t strips)
      : code_(code),
        tiling_(code.tiling),
        slots_(slots),
        scratch_(scratch),
        box_(code.shape, slots, 0),
        first_strip_(task % tiling_.runs.block),
        end_strip_(first_strip_ + strips) {
    task /= tiling_.runs.block;
    const auto [begin, end] =
        piece_of(code_.shape.back(), tiling_.column_unit, tiling_.column_blocks, task % tiling_.column_blocks);
    box_.set_range(code_.last(), begin, end);
    task /= tiling_.column_blocks;
    for (int axis = code_.batch_axes - 1; axis >= 0; task /= code_.shape[axis--]) {
      box_.set_range(axis, task % code_.shape[axis], task % code_.shape[axis] + 1);
    }
    box_.set_own_slots(&strip_slot_);
    call_.whole_panels = (end - begin) / tiling_.tile_columns;
    call_.last_columns = (end - begin) % tiling_.tile_columns;
  }

  Start start_of(int64_t chunk) {
    go_to(first_strip_);
    return {code_.rows.front(address(code_.rows.access), chunk * kDotChunk),
            code_.columns.front(address(code_.columns.access), chunk * kDotChunk)};
  }

  void multiply(int64_t group, bool is_packed, Pointer total, Start next_run) {
    const Pointer columns = address(code_.columns.access);
    const int64_t count = std::min(tiling_.group_chunks, code_.chunks - group * tiling_.group_chunks);
    const int64_t together = tiling_.keeps_columns ? count : 1;
    for (int64_t first = 0; first < count; first += together) {
      const int64_t start = (group * tiling_.group_chunks + first) * kDotChunk;
      panel_steps_ = {start, std::min(start + together * kDotChunk, code_.depth)};
      panels_ = is_packed ? scratch_ : find_columns(columns, start, panel_steps_.end - start);
      has_finite_panels_.reset();
      next_ = first + together < count ? start_of(start / kDotChunk + 1) : next_run;
      for (int64_t strip = first_strip_; strip < end_strip_; ++strip) {
        go_to(strip);
        fetch_share(code_.columns, next_.columns, end_strip_ - 1 - strip);
        const Pointer rows = address(code_.rows.access);
        for (int64_t chunk = first, k = start; chunk < first + together; ++chunk, k += kDotChunk) {
          choose_steps(rows, k);
          find_rows(rows, strip, k);
          // The last chunk may be too short to wait for memory in.
          fetch_body(chunk + (tiling_.keeps_columns ? 2 : 1) == count && !code_.is_grouped());
          run_strip(strip, waiting_before(chunk, count), chunk + 1 == count && !code_.is_grouped());
        }
      }
    }
    if (code_.is_grouped()) copy_level(total, level(0));
  }

  // Each group's total goes on the stack, and a tile of no steps, which is +0, joins it to those below.
  void join_groups(Pointer first_total) {
    for (int64_t group = 0; group < tiling_.depth_groups; ++group) {
      const int waiting = waiting_before(group, tiling_.depth_groups);
      copy_level(level(waiting), first_total + group * code_.tasks_in_group() * code_.strip_bytes());
      ++call_.levels_to_join;
      for (int64_t strip = first_strip_; strip < end_strip_; ++strip) {
        go_to(strip);
        fetch_body(group + 1 == tiling_.depth_groups);
        run_strip(strip, waiting + 1, group + 1 == tiling_.depth_groups);
      }
    }
  }

 private:
  // Of the first element of the box.
  [[nodiscard]] Pointer address(const Access& access) const {
    int64_t position = access.offset;
    for (int axis = 0; axis <= code_.last(); ++axis) position += box_.begin(axis) * access.strides[axis];
    return slots_[access.slot] + position * byte_size(access.dtype);
  }

  void go_to(int64_t strip) {
    const bool is_next = strip == std::exchange(strip_, strip) + 1;
    if (is_next && box_.end(code_.last() - 1) < code_.shape[code_.last() - 1]) {
      set_index(code_.last() - 1, ++inner_index_);
      return;
    }
    inner_index_ = strip % tiling_.strips.back();
    for (int axis = code_.last() - 1; axis >= code_.batch_axes; --axis) {
      set_index(axis, strip % tiling_.strips[axis - code_.batch_axes]);
      strip /= tiling_.strips[axis - code_.batch_axes];
    }
  }

  void set_index(int axis, int64_t index) {
    const auto start = [&](int64_t tile) {
      return tile * tiling_.tile_rows -
             std::max<int64_t>(tile - tiling_.tall_tiles, 0) * (tiling_.tile_rows - tiling_.short_rows);
    };
    axis == tiling_.tile_axis ? box_.set_range(axis, start(index), start(index + 1))
                              : box_.set_range(axis, index, index + 1);
  }

  void fetch_body(bool is_time) {
    for (size_t i = 0; i < code_.fetched.size(); ++i) call_.ahead[i] = is_time ? address(code_.fetched[i]) : 0;
  }

  void fetch_share(const Factor& factor, Pointer piece, int64_t share) {
    if (factor.fetching_strips == 0) return;
    call_.ahead[factor.lookahead] = piece != 0 && share < factor.fetching_strips ? piece + share * factor.share_gap : 0;
  }

  // Where the tiles find these steps of the columns.
  [[nodiscard]] Pointer find_columns(Pointer columns, int64_t k, int64_t steps) const {
    const Pointer source = code_.columns.source.start(columns, k);
    if (code_.columns.pack == nullptr) return source;
    const PackArguments pack{
        source, code_.columns.source.table_at(k), scratch_, steps, call_.whole_panels, call_.last_columns};
    code_.columns.pack(&pack);
    return scratch_;
  }

  void set_steps(StepRange steps) {
    call_.steps = steps.end - steps.begin;
    call_.panels = code_.columns.as_read().start(panels_, steps.begin - panel_steps_.begin);
    call_.panel_table = code_.columns.source.table_at(steps.begin);
    call_.row_table = code_.rows.source.table_at(steps.begin);
  }

  void choose_steps(Pointer rows, int64_t k) {
    const StepRange chunk{k, std::min(k + kDotChunk, code_.depth)};
    const StepRange needed = code_.tap_steps == 0 ? chunk : without_zero_taps(code_, rows, row_count(), chunk);
    if (needed != chunk && !has_finite_panels_.has_value()) {
      set_steps(panel_steps_);
      has_finite_panels_ = has_finite_columns(code_, call_, scratch_ + code_.strip_at);
    }
    set_steps(has_finite_panels_.value_or(false) ? needed : chunk);
  }

  [[nodiscard]] int64_t row_count() const { return box_.end(tiling_.tile_axis) - box_.begin(tiling_.tile_axis); }

  [[nodiscard]] int64_t distance_to_next_rows() const {
    const Dims& strides = code_.rows.access.strides;
    int64_t distance = 0;
    for (int axis = code_.last() - 1; axis >= code_.batch_axes; --axis) {
      distance -= box_.begin(axis) * strides[axis];
      if (box_.end(axis) < code_.shape[axis]) return distance + box_.end(axis) * strides[axis];
    }
    return distance;
  }

  void find_rows(Pointer rows, int64_t strip, int64_t k) {
    call_.rows = code_.rows.source.start(rows, k);
    const int64_t place = tiling_.packs_rows ? (strip - first_strip_) % kStripsPackedTogether : 0;
    const int64_t to_next = code_.strips_in_piece() - place;
    const Pointer below =
        rows + (tiling_.packs_rows ? to_next * tiling_.tile_rows * code_.rows.access.strides[tiling_.tile_axis]
                                   : distance_to_next_rows()) *
                   code_.element_bytes;
    fetch_share(code_.rows, strip + to_next < end_strip_ ? code_.rows.front(below, k) : next_.rows, place);
    if (code_.rows.pack == nullptr) return;
    const Pointer panels = scratch_ + code_.packed_rows_at;
    if (tiling_.copies_rows) {
      const int64_t line = kCacheLine / code_.element_bytes;
      const PackArguments copy{call_.rows, 0, panels, row_count(), call_.steps / line, call_.steps % line};
      code_.rows.pack(&copy);
    } else if (place == 0) {
      const int64_t rows = std::min(std::min(kStripsPackedTogether, end_strip_ - strip) * tiling_.tile_rows,
                                    code_.shape[tiling_.tile_axis] - box_.begin(tiling_.tile_axis));
      const PackArguments pack{call_.rows,  call_.row_table,          panels,
                               call_.steps, rows / tiling_.tile_rows, rows % tiling_.tile_rows};
      code_.rows.pack(&pack);
    }
    call_.rows = panels + place * code_.rows.panel_bytes;
  }

  [[nodiscard]] Pointer level(int index) const { return scratch_ + code_.levels_at + index * code_.level_bytes(); }

  void copy_level(Pointer to, Pointer from) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): scratch is passed as generated code takes it.
    std::memcpy(reinterpret_cast<void*>(to), reinterpret_cast<const void*>(from),
                (end_strip_ - first_strip_) * code_.strip_bytes());
  }

  // The levels on the stack when leaf `index` of a tree comes. Sets how many of them it joins.
  int waiting_before(int64_t index, int64_t leaves) {
    const int waiting = std::popcount(static_cast<uint64_t>(index));
    call_.levels_to_join = index + 1 == leaves ? waiting : std::countr_one(static_cast<uint64_t>(index));
    return waiting;
  }

  void run_strip(int64_t strip, int waiting, bool is_last) {
    call_.free_level = level(waiting) + (tiling_.keeps_columns ? 0 : strip - first_strip_) * code_.strip_bytes();
    call_.result = !is_last ? 0 : code_.result ? address(*code_.result) : scratch_ + code_.strip_at;
    const int64_t first_row = box_.begin(tiling_.tile_axis);
    (row_count() == tiling_.tile_rows ? code_.tall_strip : code_.short_strip)(&call_);
    if (!is_last || code_.result) return;
    strip_slot_ = call_.result - (first_row * tiling_.most_columns + box_.begin(code_.last())) * code_.element_bytes;
    code_.epilogue(box_);
  }

  const ProductCode& code_;
  const ProductTiling& tiling_;
  const Pointer* slots_;
  Pointer scratch_;
  Box box_;
  int64_t first_strip_;
  int64_t end_strip_;
  int64_t strip_ = -2;  // Where the box is.
  int64_t inner_index_ = 0;
  Pointer strip_slot_ = 0;
  Start next_;
  Pointer panels_ = 0;
  StepRange panel_steps_;
  std::optional<bool> has_finite_panels_;  // Once a tile has asked.
  StripArguments call_{};
};

class ProductRoutine final : public Routine {
 public:
  ProductRoutine(const Kernel& kernel, Compiler& compiler) : code_(generate_product(kernel, compiler)) {}

  void run(const Pointer* slots, const Workspace& workspace) const override {
    const int threads = tiling_.is_threaded ? workspace.threads : 1;
    const int64_t group_tasks = code_.tasks_in_group();
    absl::InlinedVector<int64_t, 16> last_block(threads, -1);
    parallel_runs(threads, tiling_.runs, [&](int64_t begin, int64_t end, int thread) {
      const int64_t block = begin / tiling_.runs.block;
      const bool is_packed = tiling_.packs_once && std::exchange(last_block[thread], block) == block;
      Start next;
      if (end < tiling_.runs.tasks && code_.rows.fetching_strips + code_.columns.fetching_strips > 0) {
        next = Run(code_, slots, 0, end % group_tasks, 1).start_of(end / group_tasks * tiling_.group_chunks);
        if (tiling_.packs_once && end % tiling_.runs.block != 0) next.columns = 0;
      }
      Run(code_, slots, workspace.scratch(thread), begin % group_tasks, end - begin)
          .multiply(begin / group_tasks, is_packed, workspace.shared + begin * code_.strip_bytes(), next);
    });
    if (!code_.is_grouped()) return;
    const Runs joins{group_tasks, tiling_.runs.block, std::min(tiling_.runs.longest, kStripsJoinedTogether)};
    parallel_runs(threads, joins, [&](int64_t begin, int64_t end, int thread) {
      Run(code_, slots, workspace.scratch(thread), begin, end - begin)
          .join_groups(workspace.shared + begin * code_.strip_bytes());
    });
  }

  [[nodiscard]] int64_t task_count() const override { return tiling_.is_threaded ? tiling_.runs.tasks : 1; }

  [[nodiscard]] int64_t scratch_bytes() const override {
    return code_.levels_at + code_.level_count() * code_.level_bytes();
  }

  [[nodiscard]] int64_t shared_bytes() const override {
    return code_.is_grouped() ? tiling_.runs.tasks * code_.strip_bytes() : 0;
  }

 private:
  const ProductCode code_;
  const ProductTiling& tiling_ = code_.tiling;
};

}  // namespace

std::unique_ptr<Routine> product_routine(Kernel kernel, Compiler& compiler) {
  return std::make_unique<ProductRoutine>(as_rows_by_columns(std::move(kernel)), compiler);
}

}  // namespace isograd::jit
