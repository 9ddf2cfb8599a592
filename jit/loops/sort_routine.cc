// Sorts each line of keys stably, and only as far as the places that later kernels read.
//
// The first few places are selected with a heap. Otherwise it is a radix sort from the most significant digit: a split
// deals a range's entries into buckets, and only the buckets that hold wanted places are split further. Each digit
// starts at the highest bit in which the range's keys differ, so floats that share an exponent waste no pass. Short
// buckets are sorted by insertion. It only compares integers, so it is plain C++ and the same on every processor.
#include <algorithm>
#include <bit>
#include <limits>
#include <span>
#include <vector>

#include "jit/loops/routines.h"
#include "jit/run/thread_pool.h"

namespace isograd::jit {
namespace {

constexpr int64_t kWord = 8;
constexpr int64_t kLongestInsertion = 24;
constexpr int kWidestDigit = 11;
constexpr int kNarrowestDigit = 4;
// A heap takes a line that is this many times as long as the places that are wanted.
constexpr int64_t kLeastLengthForEachInHeap = 24;
constexpr int64_t kShortestSharedLine = 16384;
constexpr double kCyclesToSort = 30;
constexpr double kCyclesToSelect = 2;

struct Entry {
  int64_t key;
  int64_t index;

  auto operator<=>(const Entry&) const = default;
};

// A line's keys where they lie, seen as entries.
struct Keys {
  const int64_t* first;
  int64_t stride;

  Entry operator[](int64_t index) const { return {first[index * stride], index}; }
};

struct Bounds {
  int64_t low = std::numeric_limits<int64_t>::max();
  int64_t high = std::numeric_limits<int64_t>::min();

  void include(const Bounds& other) { low = std::min(low, other.low), high = std::max(high, other.high); }
};

int digit_width(int64_t count) {
  return std::clamp(static_cast<int>(std::bit_width(static_cast<uint64_t>(count))) - 1, kNarrowestDigit, kWidestDigit);
}

// Which bucket a key falls in. Equal bounds give one bucket.
class Digit {
 public:
  Digit(const Bounds& bounds, int64_t count) : low_(static_cast<uint64_t>(bounds.low)) {
    const uint64_t span = static_cast<uint64_t>(bounds.high) - low_;
    shift_ = std::max(static_cast<int>(std::bit_width(span)) - digit_width(count), 0);
    buckets_ = static_cast<int64_t>(span >> shift_) + 1;
  }

  uint64_t operator()(int64_t key) const { return (static_cast<uint64_t>(key) - low_) >> shift_; }
  [[nodiscard]] int64_t buckets() const { return buckets_; }

 private:
  uint64_t low_;
  int shift_;
  int64_t buckets_;
};

template <typename Source>
Bounds bounds_of(Source from, Places range) {
  Bounds bounds;
  for (int64_t i = range.begin; i < range.end; ++i) bounds.include({from[i].key, from[i].key});
  return bounds;
}

template <typename Source>
void count_digits(Source from, Places range, Digit digit, int64_t* counts) {
  std::fill_n(counts, digit.buckets(), 0);
  for (int64_t i = range.begin; i < range.end; ++i) ++counts[digit(from[i].key)];
}

// `places` holds where each bucket starts, and afterwards where it ends.
template <typename Source>
void deal(Source from, Places range, Digit digit, int64_t* places, Entry* to) {
  for (int64_t i = range.begin; i < range.end; ++i) to[places[digit(from[i].key)]++] = from[i];
}

// One line's result. Each method gives the order of one range of it, and ranges may go to different threads.
class Order {
 public:
  Order(int64_t* first, int64_t stride, Places wanted) : first_(first), stride_(stride), wanted_(wanted) {}

  // The entries of the range are in `from`. It overwrites that range of `to` and `spare`, and uses `counts` as a stack.
  template <typename Source>
  void sort(Source from, Entry* to, Entry* spare, Places range, int64_t* counts) const {
    if (range.end <= wanted_.begin || range.begin >= wanted_.end) return;
    if (range.size() <= kLongestInsertion) return insert(from, to, range);
    const Digit digit(bounds_of(from, range), range.size());
    if (digit.buckets() == 1) return write(from, range);
    count_digits(from, range, digit, counts);
    for (int64_t bucket = 0, start = range.begin; bucket < digit.buckets(); ++bucket) {
      start += std::exchange(counts[bucket], start);
    }
    deal(from, range, digit, counts, to);
    // Short buckets that are neighbours share one insertion sort, in which no entry leaves its bucket.
    int64_t unsorted = range.begin;
    for (int64_t bucket = 0, start = range.begin; bucket < digit.buckets(); start = counts[bucket++]) {
      if (counts[bucket] - start <= kLongestInsertion) continue;
      insert(to, to, {unsorted, start});
      sort(to, spare, to, {start, counts[bucket]}, counts + digit.buckets());
      unsorted = counts[bucket];
    }
    insert(to, to, {unsorted, range.end});
  }

  void select(Keys keys, int64_t length, Entry* room) const {
    const std::span heap(room, wanted_.end);
    for (int64_t i = 0; i < wanted_.end; ++i) heap[i] = keys[i];
    std::ranges::make_heap(heap);
    for (int64_t i = wanted_.end, worst = heap[0].key; i < length; ++i) {
      if (keys[i].key >= worst) [[likely]]
        continue;
      std::ranges::pop_heap(heap);
      heap.back() = keys[i];
      std::ranges::push_heap(heap);
      worst = heap[0].key;
    }
    std::ranges::sort_heap(heap);
    write(room, wanted_);
  }

 private:
  template <typename Source>
  void insert(Source from, Entry* to, Places range) const {
    if (range.end <= wanted_.begin || range.begin >= wanted_.end) return;
    for (int64_t i = range.begin; i < range.end; ++i) {
      const Entry entry = from[i];
      int64_t place = i;
      for (; place > range.begin && to[place - 1].key > entry.key; --place) to[place] = to[place - 1];
      to[place] = entry;
    }
    write(to, range);
  }

  template <typename Source>
  void write(Source sorted, Places range) const {
    const int64_t end = std::min(range.end, wanted_.end);
    for (int64_t i = std::max(range.begin, wanted_.begin); i < end; ++i) first_[i * stride_] = sorted[i].index;
  }

  int64_t* first_;
  int64_t stride_;
  Places wanted_;
};

class SortRoutine final : public Routine {
 public:
  SortRoutine(const Kernel& kernel, Compiler& compiler)
      : lines_(kernel.shape),
        length_(std::exchange(lines_[kernel.axis], 1)),
        axis_(kernel.axis),
        keys_(kernel.accesses[0]),
        order_(kernel.accesses[1]),
        wanted_(kernel.sorted),
        selects_(wanted_.end * kLeastLengthForEachInHeap <= length_) {
    const int64_t lines = element_count(lines_);
    tasks_ = compiler.tasks_for(static_cast<double>(lines * length_) * (selects_ ? kCyclesToSelect : kCyclesToSort));
    shares_lines_ = !selects_ && tasks_ > 1 && lines < compiler.threads() && length_ >= kShortestSharedLine;
    tasks_ = std::min<int64_t>(tasks_, shares_lines_ ? compiler.threads() : lines);
    if (selects_) compiler.note(Feature::kSelection);
    if (!selects_ && length_ > kLongestInsertion) compiler.note(Feature::kRadixSort);
    if (shares_lines_) compiler.note(Feature::kSharedSort);
  }

  void run(const Pointer* slots, const Workspace& workspace) const override {
    const auto start = [&](const Access& access, int64_t line) {
      return at<int64_t>(slots[access.slot]) + access.offset + position_of(line, lines_, access.strides);
    };
    const int64_t tasks = shares_lines_ ? 1 : tasks_;
    parallel_for(workspace.threads, tasks, [&](int64_t task, int thread) {
      auto* const counts = at<int64_t>(workspace.scratch(thread));
      auto* const entries = at<Entry>(workspace.scratch(thread) + count_bytes());
      for (auto [line, end] = piece_of(element_count(lines_), 1, tasks, task); line < end; ++line) {
        const Keys keys{start(keys_, line), keys_.strides[axis_]};
        const Order order(start(order_, line), order_.strides[axis_], wanted_);
        if (selects_) {
          order.select(keys, length_, entries);
        } else if (shares_lines_) {
          sort_together(keys, order, workspace);
        } else {
          order.sort(keys, entries, entries + length_, {0, length_}, counts);
        }
      }
    });
  }

  [[nodiscard]] int64_t task_count() const override { return tasks_; }
  [[nodiscard]] int64_t scratch_bytes() const override { return count_bytes() + (shares_lines_ ? 0 : entry_bytes()); }
  [[nodiscard]] int64_t shared_bytes() const override {
    return shares_lines_ ? entry_bytes() + tasks_ * piece_bytes() : 0;
  }

 private:
  template <typename T>
  static T* at(Pointer address) {
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
  }

  // Each split uses up at least the narrowest digit of the key.
  [[nodiscard]] int64_t count_bytes() const { return selects_ ? 0 : 64 / kNarrowestDigit * piece_bytes(); }
  [[nodiscard]] int64_t piece_bytes() const { return kWord << digit_width(length_); }
  [[nodiscard]] int64_t entry_bytes() const {
    return round_up(checked_mul(selects_ ? wanted_.end : 2 * length_, sizeof(Entry)), kCacheLine);
  }

  // Each thread deals its own piece of the line into the first buckets, and then takes whole buckets.
  void sort_together(Keys keys, const Order& order, const Workspace& workspace) const {
    auto* const entries = at<Entry>(workspace.shared);
    const auto counts_of = [&](int64_t piece) {
      return at<int64_t>(workspace.shared + entry_bytes() + piece * piece_bytes());
    };
    const auto for_each_piece = [&](const auto& work) {
      parallel_for(workspace.threads, tasks_, [&](int64_t piece, int) {
        const auto [begin, end] = piece_of(length_, 1, tasks_, piece);
        work(piece, Places{begin, end});
      });
    };
    std::vector<Bounds> bounds(tasks_);
    for_each_piece([&](int64_t piece, Places range) { bounds[piece] = bounds_of(keys, range); });
    for (const Bounds& each : bounds) bounds[0].include(each);
    const Digit digit(bounds[0], length_);
    for_each_piece([&](int64_t piece, Places range) { count_digits(keys, range, digit, counts_of(piece)); });
    for (int64_t bucket = 0, start = 0; bucket < digit.buckets(); ++bucket) {
      for (int64_t piece = 0; piece < tasks_; ++piece) start += std::exchange(counts_of(piece)[bucket], start);
    }
    for_each_piece([&](int64_t piece, Places range) { deal(keys, range, digit, counts_of(piece), entries); });
    const int64_t* const ends = counts_of(tasks_ - 1);
    parallel_for(static_cast<int>(std::min<int64_t>(workspace.threads, tasks_)), digit.buckets(),
                 [&](int64_t bucket, int thread) {
                   order.sort(entries, entries + length_, entries, {bucket == 0 ? 0 : ends[bucket - 1], ends[bucket]},
                              at<int64_t>(workspace.scratch(thread)));
                 });
  }

  Dims lines_;
  int64_t length_;
  int axis_;
  Access keys_;
  Access order_;
  Places wanted_;
  bool selects_;
  bool shares_lines_ = false;
  int64_t tasks_ = 1;
};

}  // namespace

std::unique_ptr<Routine> sort_routine(const Kernel& kernel, Compiler& compiler) {
  return std::make_unique<SortRoutine>(kernel, compiler);
}

}  // namespace isograd::jit
