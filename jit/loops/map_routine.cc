#include <cstdlib>

#include "jit/loops/nest.h"
#include "jit/loops/placement.h"
#include "jit/loops/routines.h"
#include "jit/loops/short_axes.h"
#include "jit/run/thread_pool.h"

namespace isograd::jit {
namespace {

constexpr int64_t kShortAxis = 4;
constexpr int64_t kNearBlock = 1024;

// The access whose lanes lie furthest apart, if any is strided.
const Access* widest_access(const Kernel& kernel) {
  const auto gap = [](const Access& access) {
    return access.slot == Access::kNoSlot ? 0 : std::abs(access.strides.back());
  };
  const Access& widest = *std::ranges::max_element(kernel.accesses, {}, gap);
  return gap(widest) > 1 ? &widest : nullptr;
}

// Whether a body is so long that the lanes which a short last axis leaves empty cost more than strided accesses would.
bool wastes_lanes(const Kernel& kernel, const Compiler& compiler) {
  constexpr double kStepsInStridedLane = 3;
  const int64_t length = kernel.shape.back();
  const int64_t lanes = compiler.vector_bytes() / 4;
  if (kernel.kind != KernelKind::kMap || length >= 2 * lanes) return false;
  const Placements places = place_steps(kernel);
  const auto steps = std::ranges::count_if(places.steps, [&](const Placement& place) {
    return place.level == rank_of(kernel.shape) - 1 && place.path == kMainPath;
  });
  const double empty_share =
      static_cast<double>(round_up(length, lanes) - length) / static_cast<double>(length * lanes);
  return static_cast<double>(steps) * empty_share > kStepsInStridedLane * static_cast<double>(kernel.accesses.size());
}

Kernel in_loop_order(Kernel kernel, Compiler& compiler) {
  const int last = rank_of(kernel.shape) - 1;
  Dims order = identity_permutation(last + 1);
  if (kernel.kind == KernelKind::kRow) {
    order.insert(order.begin(), -1);
    return with_axes(std::move(kernel), order);
  }
  // Strided lanes are better than mostly empty vectors.
  for (int axis = last - 1; axis >= 0 && kernel.shape[order.back()] < kShortAxis; --axis) {
    if (kernel.shape[axis] >= 2 * kShortAxis) move_axis(order, axis, last);
  }
  if (auto* const longest = std::ranges::max_element(kernel.shape);
      order.back() == last && *longest >= kBoxAlignment && wastes_lanes(kernel, compiler)) {
    compiler.note(Feature::kAcrossShortRows);
    move_axis(order, longest - kernel.shape.begin(), last);
  }
  kernel = with_axes(std::move(kernel), order);
  // A transposing access should come back to its cache lines soon.
  order = identity_permutation(last + 1);
  if (const Access* widest = widest_access(kernel)) {
    const auto* near = std::ranges::find(widest->strides, 1);
    if (near != widest->strides.end()) move_axis(order, near - widest->strides.begin(), last - 1);
  }
  return with_axes(std::move(kernel), order);
}

// A task takes a multiple of so many indices along the axis. With fewer, threads would take turns at cache lines that
// they write again and again.
int64_t unit_of_tasks(const Kernel& kernel, int axis) {
  if (axis == rank_of(kernel.shape) - 1) return kBoxAlignment;
  int64_t unit = 1;
  for (const Store& store : kernel.stores) {
    const Access& access = kernel.accesses[store.access];
    const int64_t gap = std::abs(access.strides[axis]) * byte_size(access.dtype);
    if (gap > 0 && (access.strides.back() != 0 || store.index != kNoStep)) unit = std::max(unit, kCacheLine / gap);
  }
  return unit;
}

class MapRoutine final : public Routine {
 public:
  MapRoutine(const Kernel& kernel, Compiler& compiler)
      : shape_(kernel.shape), nest_(kernel, compiler, name_of(kernel.kind)), block_(shape_.back()) {
    const int last = rank_of(shape_) - 1;
    const bool has_rows = kernel.kind == KernelKind::kRow;
    const int64_t wanted = compiler.tasks_for(estimated_cycles(kernel));
    for (int axis = 0; axis <= last && tasks_ < wanted; ++axis) {
      if (axis == kernel.axis || (axis == last && has_rows)) continue;
      const int64_t unit = unit_of_tasks(kernel, axis);
      splits_.push_back({axis, unit, std::min(ceil_div(shape_[axis], unit), ceil_div(wanted, tasks_))});
      tasks_ *= splits_.back().pieces;
    }
    std::ranges::reverse(splits_);
    if (const Access* widest = widest_access(kernel); widest != nullptr && last > 0 && !has_rows) {
      block_ = std::abs(widest->strides.back()) * byte_size(widest->dtype) < kCacheLine ? kNearBlock : kBoxAlignment;
      if (block_ < shape_.back()) compiler.note(Feature::kBlocked);
    }
  }

  void run(const Pointer* slots, const Workspace& workspace) const override {
    parallel_for(workspace.threads, tasks_, [&](int64_t task, int thread) {
      Box box(shape_, slots, workspace.scratch(thread));
      for (const auto& [axis, unit, pieces] : splits_) {
        const auto [begin, end] = piece_of(shape_[axis], unit, pieces, task % pieces);
        box.set_range(axis, begin, end);
        task /= pieces;
      }
      const int last = rank_of(shape_) - 1;
      const int64_t end = box.end(last);
      for (int64_t begin = box.begin(last); begin < end; begin += block_) {
        box.set_range(last, begin, std::min(begin + block_, end));
        nest_(box);
      }
    });
  }

  [[nodiscard]] int64_t task_count() const override { return tasks_; }
  [[nodiscard]] int64_t scratch_bytes() const override { return nest_.scratch_bytes(); }

 private:
  struct Split {
    int axis;
    int64_t unit;
    int64_t pieces;
  };

  Dims shape_;
  Nest nest_;
  int64_t block_;
  std::vector<Split> splits_;
  int64_t tasks_ = 1;
};

}  // namespace

std::unique_ptr<Routine> map_routine(Kernel kernel, Compiler& compiler) {
  if (std::unique_ptr<Routine> transposition = transpose_routine(kernel, compiler)) return transposition;
  if (kernel.kind == KernelKind::kMap) write_out_short_axes(kernel, 0, compiler);
  return std::make_unique<MapRoutine>(in_loop_order(std::move(kernel), compiler), compiler);
}

}  // namespace isograd::jit
