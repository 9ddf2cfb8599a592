#include "cuda/emit/planner.h"

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "cuda/emit/hash.h"

namespace isograd::cuda {
namespace {

constexpr int64_t kRegionAlignment = 256;
constexpr int64_t kWordBytes = 8;

}  // namespace

Planner::Planner(const Plan& plan, int input_count, const Hardware& hardware) : hardware_(hardware) {
  const int64_t arena = round_up(kWordBytes * std::ssize(plan.checks), kRegionAlignment);
  result_.workspace_bytes = checked_add(arena, plan.arena_bytes);
  scratch_begin_ = round_up(result_.workspace_bytes, kRegionAlignment);
  addresses_.reserve(plan.buffers.size());
  for (const Buffer& buffer : plan.buffers) {
    Argument& address = addresses_.emplace_back(Argument{buffer.offset, Argument::kWorkspace});
    switch (buffer.home) {
      case Buffer::Home::kArena: address.value += arena; break;
      case Buffer::Home::kCheck: address.value += kWordBytes * buffer.index; break;
      case Buffer::Home::kInput: address.base = 1 + buffer.index; break;
      case Buffer::Home::kOutput: address.base = 1 + input_count + buffer.index; break;
      case Buffer::Home::kBlock: fail_internally("a plan for the GPU keeps every intermediate in its arena");
    }
  }
}

void Planner::begin(const Kernel& kernel) {
  ++plan_kernel_;
  scratch_end_ = scratch_begin_;
  condition_.reset();
  result_.features.insert(name_of(kernel.kind));
  for (int slot = 0; slot < std::ssize(kernel.buffers); ++slot) {
    if (kernel.writes(slot)) result_.written_bases.insert(addresses_[kernel.buffers[slot]].base);
  }
}

BufferId Planner::scratch(DType dtype, int64_t count) {
  const int64_t offset = round_up(scratch_end_, kRegionAlignment);
  scratch_end_ = checked_add(offset, checked_mul(count, byte_size(dtype)));
  result_.workspace_bytes = std::max(result_.workspace_bytes, scratch_end_);
  return buffer_at({offset, Argument::kWorkspace});
}

void Planner::begin_step(std::optional<Condition> condition) {
  scratch_end_ = kept_scratch_end_;
  condition_ = condition;
  if (condition) note(Feature::kGuardedLaunch);
}

BufferId Planner::buffer_at(Argument address) {
  addresses_.push_back(address);
  return static_cast<BufferId>(addresses_.size()) - 1;
}

void Planner::repeat(int64_t trips, std::optional<Argument> goes_on, const std::function<void()>& emit_body) {
  const size_t number = result_.loops.size();
  result_.loops.push_back({.first = result_.launches.size(), .trips = trips, .goes_on = goes_on});
  emit_body();
  result_.loops[number].end = result_.launches.size();
  if (result_.loops[number].first == result_.launches.size()) result_.loops.pop_back();
}

Argument Planner::address(const Kernel& kernel, const Access& access) const {
  Argument start = addresses_[kernel.buffers[access.slot]];
  start.value += access.offset * byte_size(access.dtype);
  return start;
}

bool Planner::claim_vectors(const Kernel& kernel, const Access& access, int axis, int width) {
  const int bytes = width * byte_size(access.dtype);
  const Argument start = address(kernel, access);
  if (width == 1 || bytes > kVectorBytes || access.strides[axis] != 1 || start.value % bytes != 0) return false;
  for (int other = 0; other < rank_of(access.strides); ++other) {
    if (other != axis && access.strides[other] % width != 0) return false;
  }
  result_.aligned_bases.insert(start.base);
  note(Feature::kVectorAccess);
  return true;
}

Argument Planner::add_to_table(const std::vector<Argument>& arguments) {
  note(Feature::kArgumentTable);
  const Argument start{kWordBytes * std::ssize(result_.table), kTable};
  result_.table.insert(result_.table.end(), arguments.begin(), arguments.end());
  return start;
}

void Planner::add_launch(const std::string& kind, const std::string& definition, int64_t blocks, int threads,
                         int shared_bytes, std::vector<Argument> arguments) {
  require(blocks <= std::numeric_limits<int32_t>::max(), "a ", kind, " kernel would need ", blocks,
          " blocks, which is more than CUDA can launch");
  const std::string name = kind + "_" + hash_of(definition);
  const auto [entry, is_new] = source_named_.try_emplace(name, static_cast<int>(result_.sources.size()));
  if (is_new) result_.sources.push_back({name, "KERNEL(" + name + definition, shared_bytes > 0});
  if (!is_new) note(Feature::kSharedSource);
  result_.launches.push_back({entry->second, plan_kernel_, static_cast<unsigned>(blocks),
                              static_cast<unsigned>(threads), static_cast<unsigned>(shared_bytes),
                              std::move(arguments)});
}

LaunchPlan Planner::finish() && {
  if (result_.table.empty()) return std::move(result_);
  result_.table_offset = round_up(result_.workspace_bytes, kRegionAlignment);
  result_.workspace_bytes = result_.table_offset + kWordBytes * std::ssize(result_.table);
  for (Launch& launch : result_.launches) {
    Argument& first = launch.arguments.front();
    if (first.base == kTable) first = {result_.table_offset + first.value, Argument::kWorkspace};
  }
  return std::move(result_);
}

}  // namespace isograd::cuda
