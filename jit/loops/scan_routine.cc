// A map stores the terms, unless they are in a dense array already, and one more pass scans them.
//
// That pass takes a line in groups of eight vectors, which lie along the line if the scanned axis is the last, and
// otherwise across eight rows. A group is a subtree of the scan's tree, and is scanned in registers. The totals of the
// finished subtrees to its left wait on a stack, one for each set bit of the group's number, and join its elements from
// the nearest to the farthest. That is the order in which the tree joins them.
//
// Where there are too few lines for the threads, each takes an aligned piece of a line, and each of the tree's
// remaining levels is a map.
#include <array>
#include <bit>
#include <vector>

#include "ir/math/scalar.h"
#include "jit/loops/lanes.h"
#include "jit/loops/routines.h"
#include "jit/run/thread_pool.h"

namespace isograd::jit {
namespace {

constexpr int kVectorsInGroup = 8;
constexpr double kCyclesForEachVector = 8;
// The most groups that one call takes side by side. Their stacks should stay in L1.
constexpr int64_t kWidestStrip = 64;

// Gaps are in bytes.
struct GroupFormat {
  Op combiner;
  DType dtype;
  bool is_along_lanes;
  int64_t length;  // Of the group, along the scanned axis.
  int columns;     // Its lanes, unless those run along the line.
  int64_t vector_gap;
  int64_t group_gap;  // To the next group of the same call, which belongs to other lines.
  int64_t level_gap;
};

struct GroupArguments {
  Pointer terms;
  Pointer results;
  int64_t groups;
  Pointer free_level;
  int64_t closed_levels;  // How many totals to pop and join to the group's own, which is then pushed.
  int64_t open_levels;    // Those below them.
};

class GroupScanner {
 public:
  GroupScanner(Machine& machine, const GroupFormat& format) : m_(machine), format_(format) {}

  void run() {
    const Word free_level = argument(m_, &GroupArguments::free_level);
    m_.repeat(m_.word(0), argument(m_, &GroupArguments::groups), 1, [&] {
      scan_group(m_.copy(free_level));
      m_.increment(terms_, format_.group_gap);
      m_.increment(results_, format_.group_gap);
      m_.increment(free_level, m_.vector_bytes());
    });
  }

 private:
  [[nodiscard]] int lanes_of(int64_t vector) const {
    return format_.is_along_lanes ? static_cast<int>(std::min<int64_t>(width_, format_.length - vector * width_))
                                  : format_.columns;
  }

  Lanes join(const Lanes& left, const Lanes& right) {
    return lanes_.apply(format_.combiner, format_.dtype, left, right);
  }

  // What lies in the lanes past a line's end reaches no earlier one.
  void scan_group(Word level) {
    std::vector<Lanes> prefixes(format_.is_along_lanes ? ceil_div(format_.length, width_) : format_.length);
    for (int64_t i = 0; i < std::ssize(prefixes); ++i) {
      prefixes[i] = lanes_.load(format_.dtype, {terms_, i * format_.vector_gap}, 1, lanes_of(i));
      if (format_.is_along_lanes) prefixes[i] = scan_lanes(prefixes[i]);
    }
    for (size_t half = 1; half < prefixes.size(); half *= 2) {
      for (size_t right = half; right < prefixes.size(); right += 2 * half) {
        const Lanes left = last_of(prefixes[right - 1]);
        for (size_t i = right; i < std::min(right + half, prefixes.size()); ++i) prefixes[i] = join(left, prefixes[i]);
      }
    }
    // The loops change these, so they are vectors of their own. A bool's wide masks go unused.
    for (Lanes& prefix : prefixes) prefix.parts[0] = m_.copy(prefix.parts[0]);
    const auto join_levels = [&](int64_t GroupArguments::* count) {
      m_.repeat(m_.word(0), argument(m_, count), 1, [&] {
        m_.increment(level, -format_.level_gap);
        const Lanes left = lanes_.restore(format_.dtype, {level}, width_);
        for (const Lanes& prefix : prefixes) m_.assign(prefix.parts[0], join(left, prefix).parts[0]);
      });
    };
    join_levels(&GroupArguments::closed_levels);
    lanes_.save({level}, width_, last_of(prefixes.back()));
    join_levels(&GroupArguments::open_levels);
    for (int64_t i = 0; i < std::ssize(prefixes); ++i) {
      // No sum is -0.
      const Lanes result = format_.combiner == Op::kAdd ? join(prefixes[i], identity_) : prefixes[i];
      lanes_.store({results_, i * format_.vector_gap}, 1, lanes_of(i), lanes_.apply(Op::kQuiet, format_.dtype, result));
    }
  }

  // The left half of each block joins what leaves it as it is: itself for an extreme, and otherwise the identity.
  Lanes scan_lanes(Lanes x) {
    const bool is_extreme = format_.combiner == Op::kMin || format_.combiner == Op::kMax;
    std::vector<int> picks(x.count);
    for (int half = 1; half < x.count; half *= 2) {
      for (int lane = 0; lane < x.count; ++lane)
        picks[lane] = (lane & half) != 0 ? lane / half * half - 1 : is_extreme ? lane : width_ + lane;
      x = join(lanes_.shuffle(std::array{x, identity_}, 0, picks), x);
    }
    return x;
  }

  // For each lane, the last element of its line within the vector.
  Lanes last_of(const Lanes& prefixes) {
    return format_.is_along_lanes ? lanes_.shuffle({&prefixes, 1}, 0, std::vector(width_, width_ - 1)) : prefixes;
  }

  Machine& m_;
  const GroupFormat& format_;
  LaneEmitter lanes_{m_};
  const int width_ = lanes_.per_vector(format_.dtype);
  const Lanes identity_ = lanes_.constant(format_.dtype, identity_of(format_.combiner, format_.dtype));
  const Word terms_ = argument(m_, &GroupArguments::terms);
  const Word results_ = argument(m_, &GroupArguments::results);
};

// Scans each piece of each line of a dense array by itself. A strip is the lines that go through their groups together.
class PiecesRoutine final : public Routine {
 public:
  // Both arrays are [outer, length, inner], and may be the same.
  PiecesRoutine(Access terms, const Access& array, const Dims& shape, Op combiner, Compiler& compiler)
      : terms_(std::move(terms)),
        array_(array),
        length_(shape[1]),
        inner_(shape[2]),
        width_(compiler.vector_bytes() / byte_size(lane_type(array.dtype))),
        group_(inner_ == 1 ? kVectorsInGroup * width_ : kVectorsInGroup),
        outer_(inner_ == 1 ? 1 : shape[0]),
        lines_(inner_ == 1 ? shape[0] : inner_),
        lines_in_group_(inner_ == 1 ? 1 : width_),
        line_gap_(inner_ == 1 ? length_ : 1) {
    compiler.note(inner_ == 1 ? Feature::kScanInVectors : Feature::kScanOfColumns);
    divide_work(compiler);
    for (size_t i = 0; i < functions_.size(); ++i) {
      const GroupFormat format{.combiner = combiner,
                               .dtype = array.dtype,
                               .is_along_lanes = inner_ == 1,
                               .length = i / 2 == 0 ? group_ : length_ % group_,
                               .columns = static_cast<int>(i % 2 == 0 ? lines_in_group_ : lines_ % lines_in_group_),
                               .vector_gap = (inner_ == 1 ? width_ : inner_) * size_,
                               .group_gap = lines_in_group_ * line_gap_ * size_,
                               .level_gap = level_gap_};
      if (format.length == 0 || format.length > length_ || format.columns == 0 || format.columns > lines_) continue;
      const std::unique_ptr<Machine> machine = compiler.begin_function();
      GroupScanner(*machine, format).run();
      functions_[i] = compiler.end_function(*machine, "scan groups");
    }
  }

  void run(const Pointer* slots, const Workspace& workspace) const override {
    parallel_for(workspace.threads, tasks_, [&](int64_t task, int thread) {
      for (auto [job, end] = piece_of(outer_ * strips_ * pieces_, 1, tasks_, task); job < end; ++job) {
        const int64_t line = job / pieces_ % strips_ * strip_;
        const int64_t start = job % pieces_ * piece_;
        const int64_t first = (job / pieces_ / strips_ * length_ + start) * inner_ + line * line_gap_;
        const auto address_in = [&](const Access& access) {
          return slots[access.slot] + (access.offset + first) * size_;
        };
        scan_strip(address_in(terms_), address_in(array_), std::min(strip_, lines_ - line),
                   std::min(piece_, length_ - start), workspace.scratch(thread));
      }
    });
  }

  [[nodiscard]] int64_t piece_length() const { return piece_; }
  [[nodiscard]] int64_t task_count() const override { return tasks_; }
  [[nodiscard]] int64_t scratch_bytes() const override {
    return level_gap_ * static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(piece_ / group_)));
  }

 private:
  void divide_work(Compiler& compiler) {
    const int64_t groups_across = ceil_div(lines_, lines_in_group_);
    const int64_t groups_along = ceil_div(length_, group_);
    const int64_t vectors = outer_ * groups_across * ceil_div(length_, group_ / kVectorsInGroup);
    const int64_t wanted = compiler.tasks_for(kCyclesForEachVector * static_cast<double>(vectors));
    const int64_t threads = std::min<int64_t>(wanted, compiler.threads());
    // Long lines along the last axis go one at a time, so that memory is read in order.
    const int64_t widest = inner_ == 1 && groups_along > 1 ? 1 : kWidestStrip;
    // Threads that share short rows would share cache lines too.
    const int64_t narrowest = inner_ == 1 ? 1 : kVectorsInGroup;
    const int64_t in_strip =
        std::min({widest, groups_across, std::max(narrowest, ceil_div(groups_across, ceil_div(threads, outer_)))});
    strip_ = in_strip * lines_in_group_;
    strips_ = ceil_div(lines_, strip_);
    level_gap_ = round_up(in_strip * compiler.vector_bytes(), kCacheLine);
    const int64_t in_piece = ceil_div(groups_along, ceil_div(threads, outer_ * strips_));
    piece_ = group_ * static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(in_piece)));
    pieces_ = ceil_div(length_, piece_);
    tasks_ = std::min(wanted, outer_ * strips_ * pieces_);
    if (in_piece > 1) compiler.note(Feature::kScanOfGroups);
    if (pieces_ > 1) compiler.note(Feature::kSharedScan);
  }

  void scan_strip(Pointer terms, Pointer results, int64_t lines, int64_t length, Pointer stack) const {
    const int64_t whole = lines / lines_in_group_;
    for (int64_t start = 0; start < length; start += group_) {
      const auto number = static_cast<uint64_t>(start / group_);
      const int waiting = std::popcount(number);
      const int closed = std::countr_one(number);
      const size_t form = start + group_ > length ? 2 : 0;
      const int64_t at = start * inner_ * size_;
      GroupArguments call{terms + at, results + at, whole, stack + waiting * level_gap_, closed, waiting - closed};
      if (whole > 0) functions_[form](&call);
      if (whole * lines_in_group_ == lines) continue;
      call.terms += whole * width_ * size_;
      call.results += whole * width_ * size_;
      call.free_level += whole * width_ * byte_size(lane_type(array_.dtype));
      call.groups = 1;
      functions_[form + 1](&call);
    }
  }

  Access terms_;
  Access array_;
  int64_t size_ = byte_size(array_.dtype);
  int64_t length_;
  int64_t inner_;
  int64_t width_;
  int64_t group_;
  // The lines are `outer_` runs of `lines_`, each `line_gap_` elements from the last.
  int64_t outer_;
  int64_t lines_;
  int64_t lines_in_group_;
  int64_t line_gap_;
  int64_t strip_ = 0;
  int64_t strips_ = 0;
  int64_t piece_ = 0;
  int64_t pieces_ = 0;
  int64_t level_gap_ = 0;
  int64_t tasks_ = 1;
  // For whole groups and then a line's last, each with all its columns and with the rest.
  std::array<EntryPoint, 4> functions_{};
};

// Where the terms lie, if the kernel does nothing but scan a dense array.
const Access* dense_terms(const Kernel& kernel) {
  if (kernel.steps.size() != 1 || kernel.stores.size() != 1 || kernel.steps[0].op != Op::kInput) return nullptr;
  const Access& terms = kernel.accesses[kernel.steps[0].access];
  return Layout{kernel.shape, terms.strides}.is_contiguous() ? &terms : nullptr;
}

class ScanRoutine final : public Routine {
 public:
  ScanRoutine(Kernel kernel, Compiler& compiler) : length_(kernel.shape[kernel.axis]) {
    inner_ = row_major_strides(kernel.shape)[kernel.axis];
    outer_ = element_count(kernel.shape) / length_ / inner_;
    Store& store = *std::ranges::find_if(kernel.stores, [](const Store& each) { return each.combiner != Op::kCopy; });
    combiner_ = std::exchange(store.combiner, Op::kCopy);
    result_ = kernel.accesses[store.access];

    const Access* const dense = dense_terms(kernel);
    auto pieces = std::make_unique<PiecesRoutine>(dense != nullptr ? *dense : result_, result_,
                                                  Dims{outer_, length_, inner_}, combiner_, compiler);
    if (dense == nullptr) {
      kernel.kind = KernelKind::kMap;
      kernel.axis = -1;
      passes_.push_back(map_routine(std::move(kernel), compiler));
    }
    int64_t half = pieces->piece_length();
    scratch_bytes_ = pieces->scratch_bytes();
    passes_.push_back(std::move(pieces));
    for (; half < length_; half *= 2) {
      const int64_t blocks = length_ / (2 * half);
      const int64_t rest = length_ % (2 * half) - half;
      if (blocks > 0) passes_.push_back(map_routine(pass(0, blocks, half, half), compiler));
      if (rest > 0) passes_.push_back(map_routine(pass(blocks * 2 * half, 1, half, rest), compiler));
    }
  }

  void run(const Pointer* slots, const Workspace& workspace) const override {
    for (const auto& pass : passes_) pass->run(slots, workspace);
  }

  [[nodiscard]] int64_t task_count() const override {
    int64_t most = 1;
    for (const auto& pass : passes_) most = std::max(most, pass->task_count());
    return most;
  }
  [[nodiscard]] int64_t scratch_bytes() const override { return scratch_bytes_; }

 private:
  [[nodiscard]] Kernel pass(int64_t start, int64_t blocks, int64_t half, int64_t right) const {
    Kernel kernel{.shape = {outer_, blocks, right, inner_}, .buffers = std::vector<BufferId>(result_.slot + 1)};
    const int64_t first_right = result_.offset + (start + half) * inner_;
    kernel.accesses = {{result_.slot, result_.dtype, {length_ * inner_, 2 * half * inner_, 0, 1}, first_right - inner_},
                       {result_.slot, result_.dtype, {length_ * inner_, 2 * half * inner_, inner_, 1}, first_right}};
    for (const int access : {0, 1})
      kernel.steps.push_back({.op = Op::kInput, .dtype = result_.dtype, .access = access});
    kernel.steps.push_back({.op = combiner_, .dtype = result_.dtype, .operands = {0, 1, kNoStep}});
    kernel.steps.push_back({.op = Op::kQuiet, .dtype = result_.dtype, .operands = {2, kNoStep, kNoStep}});
    kernel.stores = {{1, 3}};
    return kernel;
  }

  int64_t length_;
  int64_t inner_ = 0;
  int64_t outer_ = 0;
  int64_t scratch_bytes_ = 0;
  Op combiner_ = Op::kAdd;
  Access result_;
  std::vector<std::unique_ptr<Routine>> passes_;
};

}  // namespace

std::unique_ptr<Routine> scan_routine(Kernel kernel, Compiler& compiler) {
  return std::make_unique<ScanRoutine>(std::move(kernel), compiler);
}

}  // namespace isograd::jit
