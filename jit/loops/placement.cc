#include "jit/loops/placement.h"

#include <algorithm>
#include <limits>
#include <map>

namespace isograd::jit {
namespace {

int level_of(const Access& access) {
  int level = rank_of(access.strides) - 1;
  while (level >= 0 && access.strides[level] == 0) --level;
  return level;
}

// As early as its operands allow.
Placement earliest(const Kernel& kernel, const std::vector<Placement>& placed, int access,
                   std::initializer_list<StepId> operands) {
  Placement result{.level = access < 0 ? -1 : level_of(kernel.accesses[access])};
  for (const StepId operand : operands) {
    if (operand == kNoStep) continue;
    result.level = std::max(result.level, placed[operand].level);
    result.phase = std::max(result.phase, placed[operand].phase);
  }
  return result;
}

// The tree of a body's paths.
class Paths {
 public:
  // Past the deepest level it gives `outer` itself, which keeps `common` quick.
  int within(int outer, StepId condition) {
    constexpr int kDeepest = 6;
    if (paths_[outer].depth == kDeepest) return outer;
    const auto [entry, is_new] = numbers_.try_emplace({outer, condition}, static_cast<int>(paths_.size()));
    if (is_new) paths_.push_back({outer, paths_[outer].depth + 1});
    return entry->second;
  }

  [[nodiscard]] int common(int a, int b) const {
    while (a != b) (a > b ? a : b) = paths_[std::max(a, b)].outer;
    return a;
  }

 private:
  struct Path {
    int outer;
    int depth;
  };

  std::vector<Path> paths_ = {{kMainPath, 0}};
  std::map<std::pair<int, StepId>, int> numbers_;
};

// Moves each value of the last axis to the first phase that needs it, and finds those that only rare paths need.
void delay(const Kernel& kernel, Placements& placements) {
  struct Need {
    int first_phase = std::numeric_limits<int>::max();
    int last_phase = 0;
    int highest_level = -1;
    int path = kMainPath;
  };
  Paths paths;
  std::vector<Need> needs(kernel.steps.size());
  const auto need = [&](StepId id, int level, int phase, int path) {
    if (id == kNoStep) return;
    const Need& old = needs[id];
    const bool is_first = old.first_phase > old.last_phase;
    needs[id] = {std::min(old.first_phase, phase), std::max(old.last_phase, phase), std::max(old.highest_level, level),
                 is_first ? path : paths.common(old.path, path)};
  };
  for (size_t i = 0; i < kernel.stores.size(); ++i) {
    const Placement& place = placements.stores[i];
    for (const StepId id : {kernel.stores[i].value, kernel.stores[i].index})
      need(id, place.level, place.phase, kMainPath);
  }
  const int last = rank_of(kernel.shape) - 1;
  for (auto id = static_cast<StepId>(kernel.steps.size()) - 1; id >= 0; --id) {
    const Step& step = kernel.steps[id];
    Placement& place = placements.steps[id];
    const Need& wanted = needs[id];
    if (place.level == last && wanted.highest_level == last) place.phase = wanted.first_phase;
    place.last_phase = wanted.last_phase;
    if (step.op == Op::kReduce) {
      need(step.operands[0], last, place.phase - 1, kMainPath);
      continue;
    }
    if (wanted.highest_level == place.level && wanted.last_phase == place.phase) place.path = wanted.path;
    place.rare_path = step.op == Op::kSelectRare ? paths.within(place.path, step.operands[0]) : place.path;
    for (size_t i = 0; i < step.operands.size(); ++i)
      need(step.operands[i], place.level, place.phase, i == 1 ? place.rare_path : place.path);
  }
}

}  // namespace

Placements place_steps(const Kernel& kernel) {
  const int last = rank_of(kernel.shape) - 1;
  Placements result;
  for (const Step& step : kernel.steps) {
    Placement place =
        earliest(kernel, result.steps, step.access, {step.operands[0], step.operands[1], step.operands[2]});
    if (step.op == Op::kReduce) place = {.level = last - 1, .phase = place.phase + 1};
    result.phase_count = std::max(result.phase_count, place.phase + 1);
    result.steps.push_back(place);
  }
  const bool has_rows = result.phase_count > 1;
  for (const Store& store : kernel.stores) {
    Placement place = earliest(kernel, result.steps, store.access, {store.value, store.index});
    const bool is_once_a_row = has_rows && place.level < last && store.combiner == Op::kCopy;
    place.level = is_once_a_row ? last - 1 : last;
    result.stores.push_back(place);
  }
  delay(kernel, result);
  return result;
}

int register_pressure(const Kernel& kernel, const Placements& placements) {
  const int last = rank_of(kernel.shape) - 1;
  std::vector<bool> is_alive(kernel.steps.size());
  const auto weight = [&](StepId id) {
    const Placement& place = placements.steps[id];
    return place.level < last || place.path != kMainPath ? 0 : byte_size(kernel.steps[id].dtype) == 8 ? 2 : 1;
  };
  int alive = 0;
  int most = 1;
  for (auto id = static_cast<StepId>(kernel.steps.size()) - 1; id >= 0; --id) {
    if (is_alive[id]) alive -= weight(id);
    for (const StepId operand : kernel.steps[id].operands) {
      if (operand == kNoStep || is_alive[operand]) continue;
      is_alive[operand] = true;
      alive += weight(operand);
    }
    most = std::max({most, alive, weight(id)});
  }
  return most;
}

}  // namespace isograd::jit
