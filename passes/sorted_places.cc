#include "passes/sorted_places.h"

#include <algorithm>
#include <optional>

namespace isograd {
namespace {

// The places that an access can reach in a dense array, along the axis that has this stride and length.
std::optional<Places> places_of(const Access& access, const Dims& shape, int64_t stride, int64_t length) {
  if (access.indexed_size != 0 || rank_of(access.strides) != rank_of(shape)) return std::nullopt;
  const int64_t period = stride * length;
  int64_t low = access.offset % period;
  int64_t high = low;
  for (int axis = 0; axis < rank_of(shape); ++axis) {
    const int64_t step = access.strides[axis];
    if (step % period != 0) (step < 0 ? low : high) += step * (shape[axis] - 1);
  }
  return low >= 0 && high < period ? std::optional(Places{low / stride, high / stride + 1}) : std::nullopt;
}

// `users` are the kernels that have the sort's result among their buffers.
Places places_read(const Plan& plan, const Kernel& sort, const std::vector<const Kernel*>& users) {
  const Access& order = sort.accesses[1];
  const BufferId buffer = sort.buffers[order.slot];
  const Places all{0, sort.shape[sort.axis]};
  const int64_t stride = order.strides[sort.axis];
  const bool is_alone = plan.buffers[buffer].bytes == element_count(sort.shape) * byte_size(DType::kI64);
  if (!is_alone || order.offset != 0 || stride <= 0 || plan.buffers[buffer].home != Buffer::Home::kArena) return all;
  Places read{all.end, 0};
  for (const Kernel* user : users) {
    const Kernel& kernel = *user;
    if (kernel.kind == KernelKind::kSort && kernel.buffers[kernel.accesses[0].slot] != buffer) continue;
    if (runs_plans(kernel.kind) || kernel.kind == KernelKind::kProduct) return all;
    for (const Access& access : kernel.accesses) {
      if (access.slot == Access::kNoSlot || kernel.buffers[access.slot] != buffer) continue;
      const std::optional<Places> own = places_of(access, kernel.shape, stride, all.end);
      if (!own || access.dtype != DType::kI64) return all;
      read = {std::min(read.begin, own->begin), std::max(read.end, own->end)};
    }
    if (read.size() == all.size()) break;
  }
  return read.size() > 0 ? read : all;
}

}  // namespace

void find_sorted_places(Plan& plan) {
  if (std::ranges::count(plan.kernels, KernelKind::kSort, &Kernel::kind) == 0) return;
  std::vector<std::vector<const Kernel*>> users(plan.buffers.size());
  for (const Kernel& kernel : plan.kernels) {
    for (const BufferId buffer : kernel.buffers) users[buffer].push_back(&kernel);
  }
  for (Kernel& kernel : plan.kernels) {
    if (kernel.kind == KernelKind::kSort)
      kernel.sorted = places_read(plan, kernel, users[kernel.buffers[kernel.accesses[1].slot]]);
  }
}

}  // namespace isograd
