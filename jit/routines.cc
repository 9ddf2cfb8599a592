#include "jit/routines.h"

#include <algorithm>
#include <optional>

#include "jit/loop_routine.h"
#include "jit/loops/routines.h"
#include "jit/product/product_routine.h"
#include "jit/repeat_routine.h"

namespace isograd::jit {
namespace {

std::unique_ptr<Routine> make_routine(const Plan& plan, Kernel kernel, Compiler& compiler,
                                      std::atomic<int64_t>* hidden_blocks) {
  switch (kernel.kind) {
    case KernelKind::kMap:
    case KernelKind::kRow:
    case KernelKind::kScatter: return map_routine(std::move(kernel), compiler);
    case KernelKind::kReduce: return reduce_routine(std::move(kernel), compiler);
    case KernelKind::kProduct: return product_routine(std::move(kernel), compiler);
    case KernelKind::kScan: return (kernel.rotates() ? hadamard_routine : scan_routine)(std::move(kernel), compiler);
    case KernelKind::kSort: return sort_routine(kernel, compiler);
    case KernelKind::kLoop: return loop_routine(kernel, *plan.loops[kernel.loop], compiler, hidden_blocks);
    case KernelKind::kRepeat: return repeat_routine(kernel, *plan.repeats[kernel.loop], compiler, hidden_blocks);
  }
  __builtin_unreachable();
}

// Moves the offset of each slot's first access into the slot, so that kernels on different slices are equal.
std::vector<Buffer> rebase_slots(const Plan& plan, Kernel& kernel) {
  // An integer factor is read by words, and so must start its slot.
  for (Access& factor : kernel.factors) {
    if (!is_integer(factor.dtype)) continue;
    kernel.buffers.push_back(BufferId{kernel.buffers[factor.slot]});
    factor.slot = static_cast<int>(kernel.buffers.size()) - 1;
  }
  std::vector<Buffer> slots;
  slots.reserve(kernel.buffers.size());
  for (const BufferId id : kernel.buffers) slots.push_back(plan.buffers[id]);
  std::vector<std::optional<int64_t>> bases(slots.size());
  const auto rebase = [&](Access& access) {
    if (access.slot == Access::kNoSlot) return;
    std::optional<int64_t>& base = bases[access.slot];
    if (!base) slots[access.slot].offset += base.emplace(access.offset) * byte_size(access.dtype);
    access.offset -= *base;
  };
  std::ranges::for_each(kernel.factors, rebase);
  std::ranges::for_each(kernel.accesses, rebase);
  return slots;
}

}  // namespace

RoutineCall Routines::compile(const Plan& plan, Kernel kernel, Compiler& compiler) {
  std::vector<Buffer> slots = rebase_slots(plan, kernel);
  std::unique_ptr<Routine>& routine = routines_[code_key(kernel)];
  if (routine == nullptr) {
    routine = make_routine(plan, std::move(kernel), compiler, hidden_blocks_);
  } else {
    compiler.note(Feature::kSharedCode);
  }
  return {routine.get(), std::move(slots)};
}

}  // namespace isograd::jit
