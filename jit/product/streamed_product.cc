// A task is a block of columns. Its panels go through K in the order that reads B from front to back:
//
//   B transposed, as a linear layer's weight is        B contiguous along N
//   for each panel                                     for each chunk
//     for each chunk                                     for each panel
//       for each group of rows                             for each group of rows
//
// The chunks' totals wait on a stack, as in product_routine.cc, whose bottom level ends as the block of C.
#include "jit/product/streamed_product.h"

#include <algorithm>
#include <array>
#include <bit>

#include "jit/loops/nest.h"
#include "jit/product/product_tiling.h"
#include "jit/product/stream.h"
#include "jit/run/thread_pool.h"
#include "passes/transposition.h"

namespace isograd::jit {
namespace {

// The most columns in a block, whose stack should stay in L2.
constexpr int64_t kWidestBlock = 2048;
// A transposed panel up to this size prefetches the whole of the next. A longer one prefetches within its columns.
constexpr int64_t kLargestFetchedPanel = int64_t{256} << 10;
constexpr int64_t kFetchedBytesInColumn = 512;
// Bytes of B that a core takes from memory in a cycle, roughly.
constexpr double kBytesInCycle = 16;

class StreamedProduct final : public Routine {
 public:
  StreamedProduct(const Kernel& kernel, const Sums& sums, Compiler& compiler)
      : shape_(kernel.shape), factors_(kernel.factors), depth_(element_count(kernel.depth)) {
    const auto step_of = [&](const Access& factor) {
      const Layout depth = depth_layout(kernel, factor);
      return depth.rank() == 0 ? 0 : depth.strides[0] * byte_size(factor.dtype);
    };
    format_ = {.sums = sums,
               .stored = factors_[1].dtype,
               .row_gap = factors_[0].strides[row_axis()] * byte_size(sums.lanes),
               .row_step = step_of(factors_[0]),
               .paired_gap = factors_[0].strides[row_axis() + 1] * byte_size(sums.lanes),
               .column_gap = factors_[1].strides[row_axis() + 1] * byte_size(factors_[1].dtype),
               .column_step = step_of(factors_[1])};
    choose_tile(compiler);
    choose_blocks(kernel, compiler);
    if (sums.lanes == DType::kF64) compiler.note(Feature::kStreamedF64);
    for (size_t i = 0; i < functions_.size(); ++i) {
      StreamFormat format = format_;
      if (i / 2 == 1) format.rows = static_cast<int>(rows() % format.rows);
      if (i % 2 == 1) format.width = static_cast<int>(shape_.back() % format.width);
      if (format.rows > 0 && format.width > 0 && format.width <= shape_.back())
        functions_[i] = emit_stream(compiler, format);
    }
    epilogue_ = epilogue_of(kernel, row_axis(), block_columns_, compiler);
  }

  void run(const Pointer* slots, const Workspace& workspace) const override {
    parallel_for(is_threaded_ ? workspace.threads : 1, tasks_, [&](int64_t task, int thread) {
      Box box(shape_, slots, 0);
      const auto [begin, end] = piece_of(shape_.back(), column_unit_, blocks_, task % blocks_);
      box.set_range(row_axis() + 1, begin, end);
      task /= blocks_;
      for (int axis = row_axis() - 1; axis >= 0; task /= shape_[axis--]) {
        box.set_range(axis, task % shape_[axis], task % shape_[axis] + 1);
      }
      multiply(address(factors_[0], box, slots), address(factors_[1], box, slots), end - begin,
               workspace.scratch(thread));
      const Pointer totals = workspace.scratch(thread) - begin * format_.sums.total_bytes();
      box.set_own_slots(&totals);
      epilogue_(box);
    });
  }

  [[nodiscard]] int64_t task_count() const override { return is_threaded_ ? tasks_ : 1; }
  [[nodiscard]] int64_t scratch_bytes() const override {
    return format_.level_gap * static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(chunks())));
  }

 private:
  // Any outer axis of M counts as one of the batch.
  [[nodiscard]] int row_axis() const { return rank_of(shape_) - 2; }
  [[nodiscard]] int64_t rows() const { return shape_[row_axis()]; }
  [[nodiscard]] int64_t chunks() const { return ceil_div(depth_, kDotChunk); }

  // Half of the registers hold a transposed panel's squares, and otherwise its accumulators.
  void choose_tile(const Compiler& compiler) {
    const int most_rows = compiler.vector_count() / 4;
    format_.rows = static_cast<int>(ceil_div(rows(), ceil_div(rows(), most_rows)));
    // A transposed panel takes a second vector only where one would wait for the latency of its FMAs. But it reads no
    // more than 16 columns of f32 side by side: with 32, a Zen 5 is a tenth slower from memory, and a third from L3.
    const bool is_crowded = format_.stored == DType::kF32 && compiler.vector_bytes() == kCacheLine;
    const int vectors = format_.is_transposed()
                            ? (format_.rows <= 2 && format_.paired_gap == 0 && !is_crowded ? 2 : 1)
                            : static_cast<int>(std::bit_floor(static_cast<unsigned>(2 * most_rows / format_.rows)));
    format_.width = vectors * compiler.vector_bytes() / byte_size(format_.sums.lanes);
    fetches_next_panel_ =
        !format_.is_transposed() || format_.width * depth_ * format_.column_step <= kLargestFetchedPanel;
    format_.fetches_in_order =
        format_.is_transposed() && fetches_next_panel_ && format_.column_gap == depth_ * format_.column_step;
  }

  void choose_blocks(const Kernel& kernel, Compiler& compiler) {
    const int64_t batches = element_count(shape_) / rows() / shape_.back();
    const double bytes =
        static_cast<double>(batches * shape_.back()) * static_cast<double>(depth_ * byte_size(format_.stored));
    int64_t wanted = compiler.tasks_for(bytes / kBytesInCycle + estimated_cycles(kernel));
    is_threaded_ = wanted > 1;
    // Narrow blocks would break a contiguous B into short runs.
    if (!format_.is_transposed()) wanted = std::min<int64_t>(wanted, compiler.threads());
    column_unit_ = std::max(widest_map_step(compiler), format_.width);
    const int64_t units = ceil_div(shape_.back(), column_unit_);
    const int64_t share = ceil_div(wanted, batches);
    blocks_ = std::min(units, round_up(ceil_div(shape_.back(), kWidestBlock), share));
    block_columns_ = ceil_div(units, blocks_) * column_unit_;
    tasks_ = batches * blocks_;
    format_.total_gap = block_columns_ * format_.sums.total_bytes();
    format_.level_gap = rows() * format_.total_gap;
  }

  [[nodiscard]] Pointer address(const Access& factor, const Box& box, const Pointer* slots) const {
    int64_t position = factor.offset;
    for (int axis = 0; axis < rank_of(shape_); ++axis) position += box.begin(axis) * factor.strides[axis];
    return slots[factor.slot] + position * byte_size(factor.dtype);
  }

  void multiply(Pointer a, Pointer b, int64_t columns, Pointer stack) const {
    const int64_t panels = ceil_div(columns, format_.width);
    for (int64_t turn = 0; turn < panels * chunks(); ++turn) {
      const int64_t panel = format_.is_transposed() ? turn / chunks() : turn % panels;
      const auto chunk = static_cast<uint64_t>(format_.is_transposed() ? turn % chunks() : turn / panels);
      const int64_t column = panel * format_.width;
      const int64_t k = static_cast<int64_t>(chunk) * kDotChunk;
      const int waiting = std::popcount(chunk);
      StreamArguments call{.rows = a + column * format_.paired_gap + k * format_.row_step,
                           .columns = b + column * format_.column_gap + k * format_.column_step,
                           .steps = std::min(kDotChunk, depth_ - k),
                           .free_level = stack + waiting * format_.level_gap + column * format_.sums.total_bytes(),
                           .levels_to_join = k + kDotChunk >= depth_ ? waiting : std::countr_one(chunk)};
      call.ahead = ahead_of(call.columns, k, panel + 1 == panels ? b : 0);
      call.paired_ahead = call.rows + (call.ahead - call.columns);
      for (int64_t row = 0; row < rows(); row += format_.rows) {
        functions_[(row + format_.rows > rows() ? 2 : 0) + (column + format_.width > columns ? 1 : 0)](&call);
        call.rows += format_.rows * format_.row_gap;
        call.free_level += format_.rows * format_.total_gap;
      }
    }
  }

  // What a call prefetches. `block` is the start of B's block if the panel is its last, and otherwise 0.
  [[nodiscard]] Pointer ahead_of(Pointer columns, int64_t k, Pointer block) const {
    if (!fetches_next_panel_) return columns + kFetchedBytesInColumn;
    if (!format_.is_transposed() && block != 0) return block + (k + kDotChunk) * format_.column_step;
    const Pointer next = columns + format_.width * format_.column_gap;
    return format_.fetches_in_order ? next + k * format_.column_step * (format_.width - 1) : next;
  }

  Dims shape_;
  std::array<Access, 2> factors_;
  int64_t depth_;
  StreamFormat format_;
  bool fetches_next_panel_ = false;
  bool is_threaded_ = false;
  int64_t column_unit_ = 0;
  int64_t blocks_ = 0;
  int64_t block_columns_ = 0;
  int64_t tasks_ = 0;
  std::array<EntryPoint, 4>
      functions_{};  // For whole groups of rows and then the rest, each whole and narrower panels.
  Nest epilogue_;
};

bool is_better_streamed(const Kernel& kernel) {
  const auto& [a, b] = kernel.factors;
  if (a.dtype != b.dtype) return true;
  const int last = rank_of(kernel.shape) - 1;
  const int64_t rows = element_count(Dims(kernel.shape.begin() + kernel.axis, kernel.shape.end() - 1));
  return rows <= kMostStreamedRows && a.strides[last] == 0 && b.strides[last] > 1 &&
         depth_layout(kernel, b).strides == Dims{1} && depth_layout(kernel, a).rank() == 1 &&
         element_count(kernel.depth) * byte_size(b.dtype) >= kCacheLine;
}

}  // namespace

std::unique_ptr<Routine> streamed_dots(const Kernel& kernel, Compiler& compiler) {
  const int last = rank_of(kernel.shape) - 1;
  const auto& [a, b] = kernel.factors;
  Dims shape = kernel.shape;
  shape.insert(shape.end(), kernel.depth.begin(), kernel.depth.end());
  if (a.dtype != DType::kF32 || b.dtype != DType::kF32 ||
      !is_batch_of_dots({Layout{shape, a.strides}, Layout{shape, b.strides}}, last + 1)) {
    return nullptr;
  }
  compiler.note(Feature::kStreamedDots);
  Dims order = identity_permutation(last + 1);
  order.insert(order.end() - 1, -1);
  return std::make_unique<StreamedProduct>(with_axes(kernel, order), Sums(), compiler);
}

std::unique_ptr<Routine> streamed_product(const Kernel& kernel, const Sums& sums, Compiler& compiler) {
  if (!is_better_streamed(kernel)) return nullptr;
  compiler.note(sums.terms ? Feature::kStreamedIntegers : Feature::kStreamedProduct);
  return std::make_unique<StreamedProduct>(kernel, sums, compiler);
}

}  // namespace isograd::jit
