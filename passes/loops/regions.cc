#include "passes/loops/regions.h"

#include <algorithm>

#include "passes/rewrite.h"

namespace isograd {
namespace {

constexpr int kNoRegion = -1;

class Finder {
 public:
  Finder(const Graph& graph, int64_t least_columns) : graph_(graph), least_columns_(least_columns) {}

  std::vector<Region> run() {
    for (NodeId id = 0; id < graph_.size(); ++id) visit(id);
    for_each_root(graph_, [&](NodeId id) { spoil(id); });
    for (NodeId id = 0; id < graph_.size(); ++id) {
      if (region_of_[id] != kNoRegion) find(region_of_[id]).region.members.push_back(id);
    }
    for (const auto& [sink, number] : sinks_) add_sink(find(number), sink);
    std::vector<Region> regions;
    for (Candidate& candidate : candidates_) {
      if (!candidate.is_spoilt && candidate.has_product) regions.push_back(std::move(candidate.region));
    }
    return regions;
  }

 private:
  struct Candidate {
    Region region;
    int parent = 0;  // Candidates that meet in an elementwise node become one, as in a union-find.
    bool is_spoilt = false;
    bool has_product = false;
  };

  Candidate& find(int number) {
    while (candidates_[number].parent != number) {
      number = candidates_[number].parent = candidates_[candidates_[number].parent].parent;
    }
    return candidates_[number];
  }

  void spoil(NodeId id) {
    if (region_of_[id] != kNoRegion) find(region_of_[id]).is_spoilt = true;
  }

  // Whether the node is a member that keeps the matrix's elements in their order.
  [[nodiscard]] bool is_whole_member(NodeId id) const {
    const Node& node = graph_[id];
    return region_of_[id] != kNoRegion &&
           (node.op != Op::kView || is_whole(node.window, graph_[node.operands[0]].count()));
  }

  // Both factors may be members, as attention's values are if they come from a narrow layer. The smaller is then
  // stored.
  int matrix_side(const Node& product) {
    const auto count_of = [&](int side) {
      const int number = region_of_[product.operands[side]];
      return number == kNoRegion ? -1 : find(number).region.count;
    };
    return count_of(0) >= count_of(1) ? 0 : 1;
  }

  void visit(NodeId id) {
    const Node& node = graph_[id];
    if (std::ranges::any_of(node.operands, [&](NodeId operand) { return region_of_[operand] != kNoRegion; })) {
      if (follows(id, node)) return;
      for (const NodeId operand : node.operands) spoil(operand);
    }
    if (!is_float_product(node) || rank_of(node.shape) < 2 || node.shape.back() <= least_columns_ ||
        !dwarfs(node.shape.back(), graph_[node.operands[0]].count() / node.count())) {
      return;
    }
    region_of_[id] = static_cast<int>(candidates_.size());
    candidates_.push_back({{node.count(), node.shape[node.shape.size() - 2], node.shape.back()}, region_of_[id]});
  }

  // For a user of a member. Returns whether it is another member or a sink.
  bool follows(NodeId id, const Node& node) {
    const NodeId first = node.operands[0];
    if (node.op == Op::kView) {
      if (graph_[first].op != Op::kView) region_of_[id] = region_of_[first];
      return region_of_[id] != kNoRegion;
    }
    if (is_elementwise(node.op)) return joins(id, node);
    if (is_float_product(node)) {
      const int side = matrix_side(node);
      spoil(node.operands[1 - side]);
      const Candidate& candidate = find(region_of_[node.operands[side]]);
      if (candidate.is_spoilt || !contraction_of(graph_, node, side, candidate.region.columns)) return false;
      sinks_.emplace_back(id, candidate.parent);
      return true;
    }
    if (node.op != Op::kReduce || !is_whole_member(first)) return false;
    const Dims& shape = graph_[first].shape;
    const bool is_of_rows =
        shape[node.axis] == find(region_of_[first]).region.columns && row_major_strides(shape)[node.axis] == 1;
    if (!is_of_rows || !is_float(node.dtype) || (node.combiner != Op::kAdd && node.combiner != Op::kMax)) return false;
    sinks_.emplace_back(id, region_of_[first]);
    return true;
  }

  bool joins(NodeId id, const Node& node) {
    Candidate* joint = nullptr;
    for (const NodeId operand : node.operands) {
      if (region_of_[operand] == kNoRegion) continue;
      Candidate& own = find(region_of_[operand]);
      if (!is_whole_member(operand) || (joint != nullptr && joint->region.columns != own.region.columns)) return false;
      if (joint == nullptr) joint = &own;
      joint->is_spoilt |= own.is_spoilt;
      own.parent = joint->parent;
    }
    region_of_[id] = joint != nullptr ? joint->parent : kNoRegion;
    return true;
  }

  void add_sink(Candidate& candidate, NodeId id) {
    Region& region = candidate.region;
    region.sinks.push_back(id);
    const Node& node = graph_[id];
    if (node.op != Op::kDot) return;
    candidate.has_product = true;
    const int side = matrix_side(node);
    const Contraction sum = contraction_of(graph_, node, side, region.columns).value();
    candidate.is_spoilt |= !dwarfs(region.columns, sum.width);
    if (!sum.is_over_rows) return;
    candidate.is_spoilt |= region.sums_over_rows && region.rows != sum.length;
    region.sums_over_rows = true;
    region.rows = sum.length;
  }

  const Graph& graph_;
  int64_t least_columns_;
  std::vector<Candidate> candidates_;
  std::vector<int> region_of_ = std::vector<int>(graph_.size(), kNoRegion);  // For members.
  std::vector<std::pair<NodeId, int>> sinks_;
};

}  // namespace

std::optional<Contraction> contraction_of(const Graph& graph, const Node& product, int side, int64_t columns) {
  const auto [base, window] = look_through_view(graph, product.operands[side]);
  Contraction sum{.side = side, .order = order_by_stride(window)};
  Layout distinct = window;
  for (int axis = 0; axis < product.axis; ++axis) {
    if (window.strides[axis] == 0) sum.width *= std::exchange(distinct.shape[axis], 1);
  }
  if (!is_whole(permuted(distinct, sum.order), graph[base].count())) return std::nullopt;
  const Layout depth = Layout{Dims(window.shape.begin() + product.axis, window.shape.end()),
                              Dims(window.strides.begin() + product.axis, window.strides.end())}
                           .collapsed();
  sum.length = depth.count();
  sum.is_over_rows = depth.rank() == 0 || depth.strides == Dims{columns};
  if (!sum.is_over_rows && depth != Layout::row_major({columns})) return std::nullopt;
  return sum;
}

std::vector<Region> find_regions(const Graph& graph, int64_t least_columns) {
  return Finder(graph, least_columns).run();
}

}  // namespace isograd
