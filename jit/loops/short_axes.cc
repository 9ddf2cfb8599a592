#include "jit/loops/short_axes.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "passes/body.h"

namespace isograd::jit {
namespace {

// The shuffles for each element grow with the copies. From about this many on, they cost as much as single lanes.
constexpr int64_t kMostCopies = 12;
constexpr int64_t kShortestVectorAxis = 8;
// Bounds the time to compile.
constexpr int64_t kMostSteps = 1024;

// How many axes stay. An axis is short if it leaves more than half of a vector empty.
int kept_axes(const Kernel& kernel, int last_kept, const Compiler& compiler) {
  const int64_t half_vector = std::max(compiler.vector_bytes() / 8, 4);
  int kept = rank_of(kernel.shape);
  int64_t copies = 1;
  while (kept > last_kept + 1 && kernel.shape[kept - 1] < half_vector && copies <= kMostCopies)
    copies *= kernel.shape[--kept];
  const bool pays = copies > 1 && copies <= kMostCopies && copies * std::ssize(kernel.steps) <= kMostSteps &&
                    kernel.shape[kept - 1] >= kShortestVectorAxis;
  return pays ? kept : rank_of(kernel.shape);
}

}  // namespace

bool write_out_short_axes(Kernel& kernel, int last_kept, Compiler& compiler) {
  const int kept = kept_axes(kernel, last_kept, compiler);
  if (kept == rank_of(kernel.shape)) return false;
  compiler.note(Feature::kShortAxes);
  const Dims written_out(kernel.shape.begin() + kept, kernel.shape.end());
  const std::vector<Access> accesses = std::exchange(kernel.accesses, {});
  const std::vector<Step> steps = std::exchange(kernel.steps, {});
  const std::vector<Store> stores = std::exchange(kernel.stores, {});
  kernel.shape.resize(kept);

  std::vector<std::vector<int64_t>> offsets;
  offsets.reserve(accesses.size());
  for (const Access& access : accesses)
    offsets.push_back(
        positions({written_out, Dims(access.strides.begin() + kept, access.strides.end()), access.offset}));
  std::map<Access, int> numbers;
  BodyBuilder body;
  for (int64_t copy = 0; copy < element_count(written_out); ++copy) {
    const auto own_access = [&](int id) {
      Access access = accesses[id];
      access.strides.resize(kept);
      access.offset = offsets[id][copy];
      const auto [entry, is_new] = numbers.try_emplace(access, static_cast<int>(numbers.size()));
      if (is_new) kernel.accesses.push_back(std::move(access));
      return entry->second;
    };
    std::vector<StepId> own_steps;
    for (Step step : steps) {
      for (StepId& operand : step.operands) operand = operand == kNoStep ? kNoStep : own_steps[operand];
      if (step.access >= 0) step.access = own_access(step.access);
      own_steps.push_back(body.moved(step).exact);
    }
    for (const Store& store : stores)
      kernel.stores.push_back({own_access(store.access), own_steps[store.value], store.combiner});
  }
  body.finish(kernel);
  return true;
}

std::vector<Interleaving> interleavings(const Kernel& kernel, std::vector<const Store*> stores) {
  const auto run_of = [&](const Store* store) {
    const Access& access = kernel.accesses[store->access];
    return std::tie(access.slot, access.dtype, access.strides, access.indexed_size, store->combiner);
  };
  const auto offset_of = [&](const Store* store) { return kernel.accesses[store->access].offset; };
  std::ranges::sort(stores, {}, [&](const Store* store) { return std::tuple(run_of(store), offset_of(store), store); });
  std::vector<Interleaving> found;
  for (auto first = stores.begin(); first != stores.end(); first += std::ssize(found.back())) {
    const int64_t stride = kernel.accesses[(*first)->access].strides.back();
    bool is_whole = stride > 1 && stride <= std::min(kMostCopies, stores.end() - first) && (*first)->index == kNoStep;
    for (int64_t i = 1; is_whole && i < stride; ++i)
      is_whole = run_of(first[i]) == run_of(*first) && offset_of(first[i]) == offset_of(*first) + i;
    found.emplace_back(first, first + (is_whole ? stride : 1));
  }
  return found;
}

}  // namespace isograd::jit
