// The gradient of a slice is an array of zeros with one part filled in, and autograd adds those of all slices. With n
// slices that is n whole arrays. Here each part is added into its window of one running total:
//
//   total + update(0, window, part)   becomes   update(total, window, view(total, window) + part)
//
// Outside the window that leaves out an addition of +0, which changes a -0 and a NaN's bits. So it needs a total that
// is *settled*: one that has neither. A sum is -0 only where all its terms are, so it is settled as soon as two of its
// parts do not overlap. Until then the terms are added whole.
#include <optional>
#include <unordered_map>
#include <vector>

#include "passes/graph_passes.h"
#include "passes/overwritten.h"
#include "passes/rewrite.h"

namespace isograd {
namespace {

// Bounds the windows that each new one is compared with.
constexpr size_t kMostKnownWindows = 32;

struct Part {
  Layout window;
  Value value;
};

// What is known of a sum.
struct Total {
  std::optional<Layout> unsettled;  // It can be -0 only inside this window. Without one, it is settled.
  // Unless there are none, it is +0 outside these windows.
  std::vector<Layout> filled;
};

class PartAdder {
 public:
  PartAdder(Builder& builder, const Target& target, std::unordered_map<NodeId, Total>& totals)
      : builder_(builder), target_(target), totals_(totals) {}

  Value add(Node sum) {
    for (const int side : {1, 0}) {
      if (const std::optional<Part> part = part_of(sum.operands[side]))
        return add_part(Value(&builder_, sum.operands[1 - side]), *part, sum);
    }
    const bool is_settled =
        std::ranges::any_of(sum.operands, [&](NodeId id) { return totals_.contains(id) && !totals_[id].unsettled; });
    const Value result = builder_.add(std::move(sum));
    return is_settled ? known_as(result, {}) : result;
  }

 private:
  [[nodiscard]] std::optional<Part> padded_zeros(NodeId id) const {
    const Graph& graph = builder_.graph();
    const auto [base, window] = look_through_view(graph, id);
    const Node& node = graph[base];
    if (node.op != Op::kUpdate || !is_whole(window, node.count())) return std::nullopt;
    const Node& fill = graph[node.operands[0]];
    if (fill.op != Op::kConstant || fill.constant != 0) return std::nullopt;
    return Part{node.window, Value(&builder_, node.operands[1])};
  }

  // A larger part is better added whole, in a kernel that can take several terms at once.
  [[nodiscard]] std::optional<Part> part_of(NodeId id) const {
    std::optional<Part> part = padded_zeros(id);
    // A slice of a slice.
    while (const std::optional<Part> inner = part ? padded_zeros(part->value.id()) : std::nullopt) {
      const std::optional<Layout> window = compose(inner->window, part->window);
      if (!window || !window->is_nested()) break;
      part = {*window, inner->value};
    }
    return part && part->window.count() <= builder_.graph()[id].count() / 2 ? part : std::nullopt;
  }

  Value known_as(Value sum, Total total) {
    totals_[sum.id()] = std::move(total);
    return sum;
  }

  Value add_part(Value sum, const Part& part, const Node& whole) {
    const Dims shape = sum.shape();
    const auto overlaps = [&](const Layout& other) { return may_overlap(other, part.window, shape); };
    const std::optional<Part> first = totals_.contains(sum.id()) ? std::nullopt : part_of(sum.id());
    Total total;
    if (first) {
      total = {first->window, {first->window}};
    } else if (totals_.contains(sum.id())) {
      total = totals_[sum.id()];
    } else {
      total.unsettled = part.window;
    }
    if (total.unsettled && overlaps(*total.unsettled)) return known_as(builder_.add(whole), {total.unsettled});

    target_.note(Shortcut::kAddedPart);
    if (first) {
      sum = update(builder_.constant_bits(sum.dtype(), 0, shape), first->window, first->value + 0);
    } else if (total.unsettled) {
      sum = sum + 0;
    }
    const bool is_new = !total.filled.empty() && std::ranges::none_of(total.filled, overlaps);
    if (!total.filled.empty()) total.filled.push_back(part.window);
    if (total.filled.size() > kMostKnownWindows) total.filled.clear();
    const Value added = is_new ? part.value + 0 : view(sum, part.window) + part.value;
    return known_as(update(sum, part.window, added), {.filled = std::move(total.filled)});
  }

  Builder& builder_;
  const Target& target_;
  std::unordered_map<NodeId, Total>& totals_;
};

}  // namespace

Graph add_parts(Graph graph, const Target& target) {
  if (std::ranges::count(graph.nodes, Op::kUpdate, &Node::op) < 2) return graph;
  std::unordered_map<NodeId, Total> totals;
  const auto replace = [&](Builder& builder, NodeId, Node node) {
    return node.op == Op::kAdd ? PartAdder(builder, target, totals).add(std::move(node)) : builder.add(std::move(node));
  };
  return remove_dead_code(rewrite(std::move(graph), replace), target);
}

}  // namespace isograd
