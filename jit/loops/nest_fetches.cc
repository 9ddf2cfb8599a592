#include "jit/loops/nest_fetches.h"

#include <algorithm>

#include "passes/cost.h"

namespace isograd::jit {
namespace {

// A kernel with fewer elements is likely to find its rows in cache.
constexpr int64_t kFewestColdElements = int64_t{1} << 16;
// A shorter array fits in L1, where prefetching it would only add instructions.
constexpr int64_t kShortestStreamBytes = int64_t{32} << 10;

class FetchChooser {
 public:
  FetchChooser(const Kernel& kernel, const Placements& places, Compiler& compiler)
      : kernel_(kernel), places_(places), compiler_(compiler) {}

  std::vector<Fetch> run(int phase, int64_t axis_step) {
    if (axis_step > 1 && phase == 0) {
      add_later_rows(axis_step);
      return std::move(chosen_);
    }
    const std::optional<int> busiest = axis_step == 1 ? busiest_phase() : std::nullopt;
    if (busiest && phase != *busiest) return {};
    // A product's tiles fetch for its epilogue.
    const bool fetches_streams = compiler_.tuning().prefetches_streams && kernel_.kind != KernelKind::kProduct;
    for_each_load_and_store([&](int id, int its_phase) {
      if (its_phase != phase && busiest) add_for_other_phase(id, its_phase < phase);
      if (its_phase == phase && fetches_streams) add_stream(id);
    });
    return std::move(chosen_);
  }

 private:
  // Only where there are several phases and more rows than a cache holds.
  [[nodiscard]] std::optional<int> busiest_phase() const {
    if (places_.phase_count < 2 || last_ == 0 || element_count(kernel_.shape) < kFewestColdElements)
      return std::nullopt;
    std::vector<int> steps(places_.phase_count);
    for (size_t id = 0; id < kernel_.steps.size(); ++id) {
      const Placement& place = places_.steps[id];
      if (place.level == last_ && place.path == kMainPath && kernel_.steps[id].op != Op::kReduce) {
        ++steps[place.phase];
      }
    }
    return static_cast<int>(std::ranges::max_element(steps) - steps.begin());
  }

  [[nodiscard]] bool is_contiguous(int id) const {
    return kernel_.accesses[id].slot != Access::kNoSlot && kernel_.accesses[id].strides.back() == 1;
  }

  [[nodiscard]] int64_t row_bytes(int id) const { return kernel_.shape.back() * byte_size(kernel_.accesses[id].dtype); }

  [[nodiscard]] int64_t gap_along(int axis, int id) const {
    return kernel_.accesses[id].strides[axis] * byte_size(kernel_.accesses[id].dtype);
  }

  // Those that are contiguous, each with its phase.
  template <typename Visit>
  void for_each_load_and_store(Visit visit) const {
    for (size_t id = 0; id < kernel_.steps.size(); ++id) {
      const Step& step = kernel_.steps[id];
      if (step.op == Op::kInput && is_contiguous(step.access)) visit(step.access, places_.steps[id].phase);
    }
    for (size_t i = 0; i < kernel_.stores.size(); ++i) {
      if (is_contiguous(kernel_.stores[i].access)) visit(kernel_.stores[i].access, places_.stores[i].phase);
    }
  }

  // The processor's own prefetching does not follow rows that are so far apart.
  void add_later_rows(int64_t axis_step) {
    for (int id = 0; id < std::ssize(kernel_.accesses); ++id) {
      if (!is_contiguous(id) || gap_along(kernel_.axis, id) == 0) continue;
      chosen_.push_back({id, axis_step * ceil_div(distance_, row_bytes(id)) * gap_along(kernel_.axis, id)});
    }
  }

  // A light phase only waits for memory, so the busiest one fetches for it: this row for a later phase, and the next
  // row for an earlier one.
  void add_for_other_phase(int id, bool is_earlier) {
    const int64_t row_gap = gap_along(last_ - 1, id);
    if (row_gap != 0) chosen_.push_back({id, is_earlier ? row_gap : 0});
  }

  // A long contiguous load or store, for a core whose own prefetcher does not keep up with it.
  void add_stream(int id) {
    const Access& access = kernel_.accesses[id];
    if (access.indexed_size != 0 || span_bytes(kernel_, access) < kShortestStreamBytes) return;
    const int64_t row = row_bytes(id);
    const int64_t gap = last_ == 0 ? row : gap_along(last_ - 1, id);
    // Past the end of a short row may lie what the kernel never touches.
    const Fetch fetch{id, gap == row || row >= 2 * distance_ ? distance_ : ceil_div(distance_, row) * gap};
    if (fetch.distance == 0 || std::ranges::count(chosen_, fetch) > 0) return;
    compiler_.note(Feature::kFetchedStream);
    chosen_.push_back(fetch);
  }

  const Kernel& kernel_;
  const Placements& places_;
  Compiler& compiler_;
  const int last_ = rank_of(kernel_.shape) - 1;
  const int64_t distance_ = compiler_.tuning().prefetch_bytes;
  std::vector<Fetch> chosen_;
};

}  // namespace

std::vector<Fetch> choose_fetches(const Kernel& kernel, const Placements& places, int phase, int64_t axis_step,
                                  Compiler& compiler) {
  return FetchChooser(kernel, places, compiler).run(phase, axis_step);
}

}  // namespace isograd::jit
