#include "passes/place_buffers.h"

#include <iterator>
#include <map>
#include <set>

namespace isograd {
namespace {

// Best fit, with free neighbours joined.
class Arena {
 public:
  int64_t take(int64_t bytes) {
    if (const auto fit = by_size_.lower_bound({bytes, 0}); fit != by_size_.end()) {
      const auto [size, offset] = *fit;
      remove(offset);
      if (size > bytes) add(offset + bytes, size - bytes);
      return offset;
    }
    int64_t offset = end_;
    if (!by_offset_.empty() && by_offset_.rbegin()->first + by_offset_.rbegin()->second == end_) {
      offset = by_offset_.rbegin()->first;
      remove(offset);
    }
    end_ = checked_add(offset, bytes);
    return offset;
  }

  void give_back(int64_t offset, int64_t bytes) {
    if (by_offset_.contains(offset + bytes)) bytes += remove(offset + bytes);
    if (const auto next = by_offset_.lower_bound(offset); next != by_offset_.begin()) {
      const auto [before, size] = *std::prev(next);
      if (before + size == offset) {
        bytes += remove(before);
        offset = before;
      }
    }
    add(offset, bytes);
  }

  [[nodiscard]] int64_t size() const { return end_; }

 private:
  void add(int64_t offset, int64_t bytes) {
    by_offset_.emplace(offset, bytes);
    by_size_.emplace(bytes, offset);
  }

  int64_t remove(int64_t offset) {
    const int64_t bytes = by_offset_.extract(offset).mapped();
    by_size_.erase({bytes, offset});
    return bytes;
  }

  std::map<int64_t, int64_t> by_offset_;
  std::set<std::pair<int64_t, int64_t>> by_size_;
  int64_t end_ = 0;
};

}  // namespace

void place_buffers(Plan& plan) {
  std::vector<const Kernel*> last_user(plan.buffers.size());
  for (const Kernel& kernel : plan.kernels) {
    for (const BufferId id : kernel.buffers) last_user[id] = &kernel;
  }
  const auto padded = [&](BufferId id) { return round_up(plan.buffers[id].bytes, kBufferAlignment); };
  Arena arena;
  std::vector<bool> is_alive(plan.buffers.size());
  for (const Kernel& kernel : plan.kernels) {
    for (const BufferId id : kernel.buffers) {
      if (plan.buffers[id].home != Buffer::Home::kArena || is_alive[id]) continue;
      is_alive[id] = true;
      plan.buffers[id].offset = arena.take(padded(id));
    }
    for (const BufferId id : kernel.buffers) {
      if (!is_alive[id] || last_user[id] != &kernel) continue;
      is_alive[id] = false;
      arena.give_back(plan.buffers[id].offset, padded(id));
    }
  }
  plan.arena_bytes = arena.size();
}

}  // namespace isograd
