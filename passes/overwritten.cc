#include "passes/overwritten.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace isograd {
namespace {

constexpr size_t kLongestChain = 32;

// The indices start, start + step and so on, up to last.
struct Range {
  int64_t start = 0;
  int64_t step = 0;
  int64_t last = 0;
};

using Slice = std::vector<Range>;

// Nothing unless each axis of the window runs forwards along its own axis of the array.
std::optional<Slice> as_slice(const Layout& window, const Dims& shape) {
  const Dims weights = row_major_strides(shape);
  Slice slice(shape.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    slice[axis].start = slice[axis].last = window.offset / weights[axis] % shape[axis];
  }
  for (int axis = 0; axis < window.rank(); ++axis) {
    if (window.shape[axis] == 1) continue;
    const int64_t stride = window.strides[axis];
    const auto along =
        std::ranges::find_if(weights, [&](int64_t weight) { return weight <= stride; }) - weights.begin();
    if (along == rank_of(shape) || stride % weights[along] != 0 || slice[along].step != 0) return std::nullopt;
    Range& range = slice[along];
    range.step = stride / weights[along];
    range.last += range.step * (window.shape[axis] - 1);
    if (range.last >= shape[along]) return std::nullopt;
  }
  return slice;
}

bool may_meet(const Range& a, const Range& b) {
  const int64_t step = std::max<int64_t>(std::gcd(a.step, b.step), 1);
  return a.start <= b.last && b.start <= a.last && (a.start - b.start) % step == 0;
}

// `next` gives the update that is a node's only user, or -1.
bool is_covered(const Graph& graph, const std::vector<NodeId>& next, NodeId first) {
  std::vector<Slice> parts;
  int64_t uncovered = graph[first].count();
  for (NodeId id = first; id >= 0 && uncovered > 0 && parts.size() < kLongestChain; id = next[id]) {
    const Layout& window = graph[id].window;
    std::optional<Slice> part = window.count() == 0 ? std::nullopt : as_slice(window, graph[id].shape);
    const auto meets = [&](const Slice& other) { return std::ranges::equal(*part, other, may_meet); };
    if (!part || std::ranges::any_of(parts, meets)) return false;
    parts.push_back(std::move(*part));
    uncovered -= window.count();
  }
  return uncovered == 0;
}

}  // namespace

bool may_overlap(const Layout& a, const Layout& b, const Dims& shape) {
  if (a.span().second <= b.span().first || b.span().second <= a.span().first) return false;
  const std::optional<Slice> first = as_slice(a, shape);
  const std::optional<Slice> second = as_slice(b, shape);
  return !first || !second || std::ranges::equal(*first, *second, may_meet);
}

std::vector<bool> starts_full_overwrite(const Graph& graph) {
  std::vector<int> uses(graph.size());
  for_each_root(graph, [&](NodeId id) { ++uses[id]; });
  for (const Node& node : graph.nodes) {
    for (const NodeId operand : node.operands) ++uses[operand];
  }
  std::vector<NodeId> next(graph.size(), -1);
  std::vector<bool> starts(graph.size());
  for (NodeId id = graph.size() - 1; id >= 0; --id) {
    if (graph[id].op != Op::kUpdate) continue;
    const NodeId base = graph[id].operands[0];
    if (uses[base] == 1) next[base] = id;
    starts[id] = graph[base].op == Op::kConstant && is_covered(graph, next, id);
  }
  return starts;
}

}  // namespace isograd
