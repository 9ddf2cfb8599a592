#include "jit/lifetimes.h"

#include <map>
#include <utility>

#include "passes/place_buffers.h"

namespace isograd::jit {

std::vector<Lifetimes> separate_large_buffers(Plan& plan, int64_t least_bytes) {
  std::map<BufferId, std::pair<size_t, size_t>> spans;
  for (size_t kernel = 0; kernel < plan.kernels.size(); ++kernel) {
    for (const BufferId id : plan.kernels[kernel].buffers) {
      if (plan.buffers[id].bytes >= least_bytes) spans.try_emplace(id, kernel, kernel).first->second.second = kernel;
    }
  }
  std::vector<Lifetimes> lifetimes(plan.kernels.size());
  int blocks = 0;
  for (const auto& [id, span] : spans) {
    Buffer& buffer = plan.buffers[id];
    if (buffer.home == Buffer::Home::kArena) buffer = {.index = ++blocks, .bytes = buffer.bytes};
    if (buffer.home != Buffer::Home::kInput) lifetimes[span.first].born.push_back(buffer);
    if (buffer.home != Buffer::Home::kOutput) lifetimes[span.second].dying.push_back(buffer);
  }
  if (blocks > 0) place_buffers(plan);
  return lifetimes;
}

}  // namespace isograd::jit
