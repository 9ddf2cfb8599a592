// Reduces along an outer axis. Each of `sum`'s partial sums is a row of columns here, and takes every 32nd row of a
// chunk. A task makes an aligned run of them one after another and joins them as it goes; the runs are joined last.
// Narrow rows are taken a batch of partial sums at a time, so that memory is read in long pieces.
#include <bit>
#include <numeric>

#include "ir/math/scalar.h"
#include "jit/loops/nest.h"
#include "jit/loops/routines.h"
#include "jit/loops/short_axes.h"
#include "jit/run/thread_pool.h"

namespace isograd::jit {
namespace {

constexpr int64_t kWidestBlock = 2048;
// A batch of partial sums stays in the first-level cache.
constexpr int64_t kBatchBytes = int64_t{16} << 10;
constexpr int64_t kSmallestBatch = 4;

struct Sum {
  Op combiner;
  Access result;
  int64_t start;  // Of its columns, in bytes for each column of a row that holds all the sums.
};

class ReduceRoutine final : public Routine {
 public:
  ReduceRoutine(Kernel kernel, Compiler& compiler)
      : shape_(kernel.shape), axis_(kernel.axis), columns_(row_major_strides(shape_)[axis_]) {
    const int64_t length = shape_[axis_];
    partials_ = length / kSumChunk * kPartialSums + std::min<int64_t>(length % kSumChunk, kPartialSums);
    outer_ = element_count(shape_) / length / columns_;
    redirect_to_partials(kernel);
    if (!kernel.has_row_reduction()) write_out_short_axes(kernel, axis_ + 1, compiler);
    divide_work(kernel, compiler);
    choose_batch(kernel, compiler);
    accumulate_ = Nest(kernel, compiler, "accumulate rows", batch_ > 1 ? 1 : kPartialSums);
    make_row_nests(compiler);
  }

  void run(const Pointer* slots, const Workspace& workspace) const override {
    parallel_for(workspace.threads, task_count(), [&](int64_t task, int thread) {
      Worker(*this, slots, workspace, thread, task % blocks_)
          .sum_group(task / blocks_ / groups_, task / blocks_ % groups_);
    });
    const int threads = outer_ * groups_ * columns_ > kWidestBlock * kPartialSums ? workspace.threads : 1;
    parallel_for(threads, outer_ * blocks_, [&](int64_t task, int thread) {
      Worker(*this, slots, workspace, thread, task % blocks_).join_groups(task / blocks_);
    });
  }

  [[nodiscard]] int64_t scratch_bytes() const override {
    return table_bytes() + accumulate_.scratch_bytes() + (stack_rows() + (batch_ > 1 ? batch_ : 0)) * row_bytes(block_);
  }
  [[nodiscard]] int64_t task_count() const override { return outer_ * groups_ * blocks_; }
  [[nodiscard]] int64_t shared_bytes() const override { return outer_ * groups_ * row_bytes(columns_); }

 private:
  // A row of all the sums, as the address that its column 0 would have and the columns that it has room for.
  struct Row {
    Pointer start;
    int64_t first_column;
    int64_t capacity;
  };

  class Worker {
   public:
    Worker(const ReduceRoutine& routine, const Pointer* slots, const Workspace& workspace, int thread, int64_t block)
        : r_(routine),
          slots_(slots),
          shared_(workspace.shared),
          scratch_(workspace.scratch(thread)),
          begin_(block * r_.block_),
          end_(std::min(begin_ + r_.block_, r_.columns_)) {}

    void sum_group(int64_t outer, int64_t group) const {
      Box box(r_.nest_shape_, slots_, scratch_ + r_.table_bytes());
      box.set_own_slots(table());
      for (int64_t axis = r_.axis_ - 1, rest = outer; axis >= 0; rest /= r_.shape_[axis--]) {
        box.set_range(static_cast<int>(axis), rest % r_.shape_[axis], rest % r_.shape_[axis] + 1);
      }
      const int64_t inner = r_.columns_ / r_.shape_[r_.axis_ + 1];
      box.set_range(r_.axis_ + (r_.batch_ > 1 ? 2 : 1), begin_ / inner, end_ / inner);
      const auto level = [&](int64_t depth) { return depth == 0 ? group_row(outer, group) : scratch_row(depth - 1); };
      int64_t depth = 0;
      const int64_t count = std::min(r_.group_, r_.partials_ - group * r_.group_);
      for (int64_t i = 0; i < count; i += r_.batch_) {
        const int64_t partial = group * r_.group_ + i;
        point_at(0, level(depth));
        call(r_.clear_);
        if (r_.batch_ > 1) {
          join(level(depth), sum_batch(box, partial, std::min(r_.batch_, count - i)));
        } else {
          const int64_t chunk = partial / kPartialSums * kSumChunk;
          box.set_range(r_.axis_, chunk + partial % kPartialSums, std::min(chunk + kSumChunk, r_.shape_[r_.axis_]));
          r_.accumulate_(box);
        }
        int64_t joins = i + r_.batch_ >= count ? depth : std::countr_one(static_cast<uint64_t>(i / r_.batch_));
        for (; joins > 0; --joins, --depth) join(level(depth - 1), level(depth));
        ++depth;
      }
    }

    void join_groups(int64_t outer) const {
      for (int64_t gap = 1; gap < r_.groups_; gap *= 2) {
        for (int64_t i = 0; i + gap < r_.groups_; i += 2 * gap) join(group_row(outer, i), group_row(outer, i + gap));
      }
      point_at(1, group_row(outer, 0));
      for (size_t i = 0; i < r_.sums_.size(); ++i) {
        const Access& result = r_.sums_[i].result;
        table()[i] = slots_[result.slot] + (result.offset + outer * r_.columns_) * byte_size(result.dtype);
      }
      call(r_.deliver_);
    }

   private:
    // NOLINTNEXTLINE(performance-no-int-to-ptr): scratch is passed as generated code takes it.
    [[nodiscard]] Pointer* table() const { return reinterpret_cast<Pointer*>(scratch_); }

    [[nodiscard]] Row scratch_row(int64_t index) const {
      const Pointer first = scratch_ + r_.table_bytes() + r_.accumulate_.scratch_bytes();
      return {first + index * r_.row_bytes(r_.block_), begin_, r_.block_};
    }

    // Makes `count` partial sums of one chunk, from number `partial` on, and gives the row with their total.
    Row sum_batch(Box& box, int64_t partial, int64_t count) const {
      const auto row = [&](int64_t i) { return scratch_row(r_.stack_rows() + i); };
      for (int64_t i = 0; i < count; ++i) {
        point_at(0, row(i));
        call(r_.clear_);
      }
      const int64_t first = partial % kPartialSums;
      const int64_t chunk = partial / kPartialSums * kSumChunk;
      const int64_t end = std::min(chunk + kSumChunk, r_.shape_[r_.axis_]);
      const auto accumulate = [&](int64_t from, int64_t to, int64_t end_partial) {
        box.set_range(r_.axis_, from, to);
        box.set_range(r_.axis_ + 1, first, end_partial);
        if (from < to) r_.accumulate_(box);
      };
      point_at(0, row(-first));
      accumulate(chunk / kPartialSums, end / kPartialSums, first + count);
      accumulate(end / kPartialSums, ceil_div(end, kPartialSums), std::min(first + count, end % kPartialSums));
      for (int64_t gap = 1; gap < count; gap *= 2) {
        for (int64_t i = 0; i + gap < count; i += 2 * gap) join(row(i), row(i + gap));
      }
      return row(0);
    }

    [[nodiscard]] Row group_row(int64_t outer, int64_t group) const {
      return {shared_ + (outer * r_.groups_ + group) * r_.row_bytes(r_.columns_), 0, r_.columns_};
    }

    // The table has the sums of the row that is written, then those of the row that is read.
    void point_at(size_t half, Row row) const {
      for (size_t i = 0; i < r_.sums_.size(); ++i) {
        const Sum& sum = r_.sums_[i];
        table()[half * r_.sums_.size() + i] =
            row.start + sum.start * round_up(row.capacity, kCacheLine) - row.first_column * byte_size(sum.result.dtype);
      }
    }

    void call(const Nest& nest) const {
      Box box({}, table(), 0);
      box.set_range(0, begin_, end_);
      nest(box);
    }

    void join(Row left, Row right) const {
      point_at(0, left);
      point_at(1, right);
      call(r_.join_);
    }

    const ReduceRoutine& r_;
    const Pointer* slots_;
    Pointer shared_;
    Pointer scratch_;
    int64_t begin_;
    int64_t end_;
  };

  [[nodiscard]] int64_t row_bytes(int64_t columns) const { return column_bytes_ * round_up(columns, kCacheLine); }
  [[nodiscard]] int64_t stack_rows() const { return std::bit_width(static_cast<uint64_t>(group_)); }
  [[nodiscard]] int64_t table_bytes() const { return round_up(2 * std::ssize(sums_) * 8, kCacheLine); }

  void divide_work(const Kernel& kernel, Compiler& compiler) {
    const bool has_rows = kernel.has_row_reduction();
    if (has_rows) compiler.note(Feature::kRowsAndColumns);
    // A block is a range of the first axis among the columns.
    const int64_t inner = columns_ / shape_[axis_ + 1];
    const int64_t unit = rank_of(kernel.shape) == axis_ + 2 ? inner * kBoxAlignment : std::lcm(inner, kBoxAlignment);
    block_ = has_rows ? columns_ : std::min(columns_, round_up(kWidestBlock, unit));
    blocks_ = ceil_div(columns_, block_);
    if (blocks_ > 1) compiler.note(Feature::kColumnBlocks);
    const int64_t wanted = ceil_div(compiler.tasks_for(estimated_cycles(kernel)), outer_ * blocks_);
    group_ = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(ceil_div(partials_, wanted))));
    groups_ = ceil_div(partials_, group_);
    if (groups_ > 1) compiler.note(Feature::kColumnGroups);
  }

  void redirect_to_partials(Kernel& kernel) {
    for (Store& store : kernel.stores) {
      if (store.combiner == Op::kCopy) continue;
      Access partial = kernel.accesses[store.access];
      sums_.push_back({store.combiner, partial, column_bytes_});
      column_bytes_ += byte_size(partial.dtype);
      partial.slot = static_cast<int>(kernel.buffers.size() + sums_.size()) - 1;
      partial.offset = 0;
      std::fill_n(partial.strides.begin(), axis_, 0);
      store.access = static_cast<int>(kernel.accesses.size());
      kernel.accesses.push_back(partial);
    }
  }

  // For batches, the nest's axis is cut in two: the round, and the partial sum that a row belongs to.
  void choose_batch(Kernel& kernel, Compiler& compiler) {
    const auto fitting = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(kBatchBytes / row_bytes(block_))));
    const int64_t batch = std::min({fitting, group_, int64_t{kPartialSums}});
    if (batch >= kSmallestBatch && shape_[axis_] > 2 * int64_t{kPartialSums}) {
      compiler.note(Feature::kColumnBatches);
      batch_ = batch;
      kernel.shape[axis_] = kPartialSums;
      kernel.shape.insert(kernel.shape.begin() + axis_, ceil_div(shape_[axis_], kPartialSums));
      for (Access& access : kernel.accesses) {
        access.strides.insert(access.strides.begin() + axis_, access.strides[axis_] * kPartialSums);
        if (access.slot >= std::ssize(kernel.buffers))
          access.strides[axis_ + 1] = row_bytes(block_) / byte_size(access.dtype);
      }
    }
    nest_shape_ = kernel.shape;
  }

  void make_row_nests(Compiler& compiler) {
    const auto count = static_cast<int>(sums_.size());
    Kernel clear{.shape = {columns_}, .buffers = std::vector<BufferId>(2 * sums_.size())};
    for (int slot = 0; slot < 2 * count; ++slot)
      clear.accesses.push_back({slot, sums_[slot % count].result.dtype, {1}});
    Kernel join = clear;
    Kernel deliver = clear;
    for (int i = 0; i < count; ++i) {
      const DType type = sums_[i].result.dtype;
      const Step load{.op = Op::kInput, .dtype = type, .access = count + i};
      clear.steps.push_back({.dtype = type, .constant = identity_of(sums_[i].combiner, type)});
      clear.stores.push_back({i, i});
      join.steps.push_back(load);
      join.stores.push_back({i, i, sums_[i].combiner});
      deliver.steps.insert(deliver.steps.end(),
                           {load, {.op = Op::kQuiet, .dtype = type, .operands = {2 * i, kNoStep, kNoStep}}});
      deliver.stores.push_back({i, 2 * i + 1});
    }
    clear_ = Nest(clear, compiler, "clear partial sums");
    join_ = Nest(join, compiler, "join partial sums");
    deliver_ = Nest(deliver, compiler, "store the sums");
  }

  Dims shape_;
  Dims nest_shape_;
  int axis_;
  int64_t columns_;
  int64_t partials_ = 0;
  int64_t outer_ = 0;
  int64_t block_ = 0;
  int64_t blocks_ = 0;
  int64_t group_ = 0;
  int64_t groups_ = 0;
  int64_t batch_ = 1;
  std::vector<Sum> sums_;
  int64_t column_bytes_ = 0;
  Nest accumulate_;
  Nest clear_;
  Nest join_;
  Nest deliver_;
};

}  // namespace

std::unique_ptr<Routine> reduce_routine(Kernel kernel, Compiler& compiler) {
  return std::make_unique<ReduceRoutine>(std::move(kernel), compiler);
}

}  // namespace isograd::jit
