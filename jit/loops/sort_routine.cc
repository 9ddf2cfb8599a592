// Hands the lines of a sort to threads, or the threads to each line if the lines are few and long.
#include <algorithm>
#include <vector>

#include "jit/loops/line_sort.h"
#include "jit/loops/routines.h"
#include "jit/run/thread_pool.h"

namespace isograd::jit {
namespace {

constexpr int64_t kShortestSharedLine = 16384;
constexpr double kCyclesToSort = 20;
constexpr double kCyclesToSelect = 2;

template <typename T>
T* at(Pointer address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

int64_t bytes_of(int64_t words) { return round_up(checked_mul(words, sizeof(uint64_t)), kCacheLine); }

class SortRoutine final : public Routine {
 public:
  SortRoutine(const Kernel& kernel, Compiler& compiler)
      : lines_(kernel.shape), keys_(kernel.accesses[0]), order_(kernel.accesses[1]) {
    sort_ = {.keys = {.stride = keys_.strides[kernel.axis]},
             .order = {.stride = order_.strides[kernel.axis]},
             .length = std::exchange(lines_[kernel.axis], 1),
             .wanted = kernel.sorted};
    const int64_t lines = element_count(lines_);
    const bool selects = sort_.selects();
    tasks_ =
        compiler.tasks_for(static_cast<double>(lines * sort_.length) * (selects ? kCyclesToSelect : kCyclesToSort));
    shares_lines_ = !selects && tasks_ > 1 && lines < compiler.threads() && sort_.length >= kShortestSharedLine;
    tasks_ = std::min<int64_t>(tasks_, shares_lines_ ? compiler.threads() : lines);
    if (selects) compiler.note(Feature::kSelection);
    if (!selects && sort_.length > LineSort::kLongestInsertion) compiler.note(Feature::kRadixSort);
    if (shares_lines_) compiler.note(Feature::kSharedSort);
  }

  void run(const Pointer* slots, const Workspace& workspace) const override {
    const int64_t lines = element_count(lines_);
    if (shares_lines_) {
      std::vector<uint64_t*> own(std::min<int64_t>(workspace.threads, tasks_));
      for (int thread = 0; thread < std::ssize(own); ++thread) own[thread] = at<uint64_t>(workspace.scratch(thread));
      for (int64_t line = 0; line < lines; ++line)
        sort_of(line, slots).run_together(own, at<uint64_t>(workspace.shared));
      return;
    }
    parallel_for(workspace.threads, tasks_, [&](int64_t task, int thread) {
      for (auto [line, end] = piece_of(lines, 1, tasks_, task); line < end; ++line)
        sort_of(line, slots).run(at<uint64_t>(workspace.scratch(thread)));
    });
  }

  [[nodiscard]] int64_t task_count() const override { return tasks_; }
  [[nodiscard]] int64_t scratch_bytes() const override { return bytes_of(sort_.own_words(shares_lines_)); }
  [[nodiscard]] int64_t shared_bytes() const override {
    return shares_lines_ ? bytes_of(sort_.shared_words(static_cast<int>(tasks_))) : 0;
  }

 private:
  [[nodiscard]] LineSort sort_of(int64_t line, const Pointer* slots) const {
    const auto start = [&](const Access& access) {
      return at<int64_t>(slots[access.slot]) + access.offset + position_of(line, lines_, access.strides);
    };
    LineSort sort = sort_;
    sort.keys.first = start(keys_);
    sort.order.first = start(order_);
    return sort;
  }

  Dims lines_;
  Access keys_;
  Access order_;
  LineSort sort_{};  // Of any line.
  bool shares_lines_ = false;
  int64_t tasks_ = 1;
};

}  // namespace

std::unique_ptr<Routine> sort_routine(const Kernel& kernel, Compiler& compiler) {
  return std::make_unique<SortRoutine>(kernel, compiler);
}

}  // namespace isograd::jit
