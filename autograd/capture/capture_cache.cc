#include "autograd/capture/capture_cache.h"

#include <algorithm>

#include "base/error.h"

namespace isograd::autograd {
namespace {

using Miss = CompiledAutograd::Miss;

// Past either of these the cache starts afresh, so tapes that never repeat cannot fill memory.
constexpr size_t kMaxEntries = 256;
constexpr int64_t kMaxCachedNodes = 2'000'000;

// One capture serves all the shapes of a compiled function, which keeps at least 64 traces. So it has room for as many
// programs, unless those would pass the cache's own limit.
Function function_of(CapturedGraph graph) {
  const size_t fewest = std::clamp<size_t>(kMaxCachedNodes / (graph.nodes.size() + 1), Function::kFewestPrograms, 64);
  return Function(std::move(graph), is_host_call, isograd::compile, fewest);
}

Miss new_node(const Walk& walk, int position) {
  const std::string name = walk.schedule().steps()[position].node->name();
  return {.node = name, .position = position, .message = cat("new node: ", name, " (NodeCall ", position, ")")};
}

Miss changed_sizes(std::vector<int64_t> indices) {
  constexpr size_t kMaxListed = 16;
  std::string message = "changed sizes:";
  for (size_t i = 0; i < std::min(indices.size(), kMaxListed); ++i) message += cat(" ", indices[i]);
  if (indices.size() > kMaxListed) message += cat(" and ", indices.size() - kMaxListed, " more");
  return {.changed_sizes = std::move(indices), .message = std::move(message)};
}

}  // namespace

Capture::Capture(Recording recording, std::vector<int> dynamic)
    : function(function_of(std::move(recording.graph))),
      calls(std::move(recording.calls)),
      handles(std::move(recording.handles)),
      leaf_steps(std::move(recording.leaf_steps)),
      dynamic_sizes(std::move(dynamic)) {}

int CaptureCache::child(int parent, std::span<const uint64_t> key) const {
  int found = branches_[parent].first_child;
  for (; found >= 0; found = branches_[found].next_sibling) {
    const Branch& branch = branches_[found];
    if (std::ranges::equal(key, std::span(words_).subspan(branch.first_word, branch.word_count))) break;
  }
  return found;
}

int CaptureCache::add_child(int parent, std::span<const uint64_t> key) {
  const int added = static_cast<int>(branches_.size());
  const int sibling = std::exchange(branches_[parent].first_child, added);
  branches_.push_back({std::ssize(words_), static_cast<int>(key.size()), -1, sibling});
  words_.insert(words_.end(), key.begin(), key.end());
  return added;
}

std::shared_ptr<const Capture> CaptureCache::capture(const Walk& walk, const std::vector<bool>& is_dynamic) {
  std::vector<int> dynamic;
  for (int i = 0; i < std::ssize(is_dynamic); ++i) {
    if (is_dynamic[i]) dynamic.push_back(i);
  }
  return std::make_shared<const Capture>(record(walk, is_dynamic), std::move(dynamic));
}

std::shared_ptr<const Capture> CaptureCache::add_entry(const Walk& walk) {
  Entry entry{.sizes = walk.sizes(), .is_dynamic = std::vector<bool>(walk.sizes().size())};
  entry.capture = capture(walk, entry.is_dynamic);
  int64_t nodes = 0;
  for (const Entry& other : entries_) nodes += std::ssize(other.capture->function.graph().nodes);
  if (entries_.size() == kMaxEntries || nodes > kMaxCachedNodes) *this = {};
  int branch = 0;
  for (int position = 0; position < std::ssize(walk.schedule().steps()); ++position) {
    const int next = child(branch, walk.key_of(position));
    branch = next >= 0 ? next : add_child(branch, walk.key_of(position));
  }
  branches_[branch].entry = static_cast<int>(entries_.size());
  return entries_.emplace_back(std::move(entry)).capture;
}

std::shared_ptr<const Capture> CaptureCache::find(const Walk& walk, std::optional<Miss>& miss) {
  const int count = static_cast<int>(walk.schedule().steps().size());
  int branch = 0;
  for (int position = 0; position < count; ++position) {
    branch = child(branch, walk.key_of(position));
    if (branch < 0 || (position == count - 1 && branches_[branch].entry < 0)) {
      miss = new_node(walk, position);
      return add_entry(walk);
    }
  }
  Entry& entry = entries_[branches_[branch].entry];
  std::vector<int64_t> changed;
  for (int64_t i = 0; i < std::ssize(entry.sizes); ++i) {
    if (entry.sizes[i] != walk.sizes()[i] && !entry.is_dynamic[i]) changed.push_back(i);
  }
  if (changed.empty()) return entry.capture;
  std::vector<bool> is_dynamic = entry.is_dynamic;
  for (const int64_t i : changed) is_dynamic[i] = true;
  entry.capture = capture(walk, is_dynamic);
  entry.is_dynamic = std::move(is_dynamic);
  miss = changed_sizes(std::move(changed));
  return entry.capture;
}

}  // namespace isograd::autograd
