#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "passes/graph_passes.h"
#include "passes/rewrite.h"
#include "passes/transposition.h"

namespace isograd {
namespace {

// A factor that is used this often is worth a copy in the order that the product reads it.
constexpr int64_t kReuseToRearrange = 128;
// The factor that vectors run along would be packed anyway, so less will do for it.
constexpr int64_t kReuseToPack = 8;
constexpr int64_t kShortestLanes = 8;
constexpr int64_t kWorthAKernel = 4096;

class Copier {
 public:
  explicit Copier(const Target& target) : target_(target) {}

  NodeId copy_of(Builder& builder, NodeId id) {
    const auto [entry, is_new] = copies_.try_emplace(id);
    if (is_new) entry->second = elementwise(Op::kCopy, {Value(&builder, id)}).id();
    return entry->second;
  }

  NodeId in_memory(Builder& builder, NodeId id) {
    if (builder.graph()[id].op == Op::kConstant) {
      const Node node = builder.graph()[id];
      const NodeId one = copy_of(builder, builder.constant_bits(node.dtype, node.constant).id());
      return broadcast(Value(&builder, one), node.shape).id();
    }
    const auto [base, window] = look_through_view(builder.graph(), id);
    const Op op = builder.graph()[base].op;
    return op == Op::kIota || op == Op::kConstant ? view(Value(&builder, copy_of(builder, base)), window).id() : id;
  }

  // Vectors run along the last axis of a product's result.
  void arrange_factors(Builder& builder, Node& dot) {
    for (NodeId& factor : dot.operands) factor = in_memory(builder, factor);
    if (dot.axis == 0) return;
    const std::array windows = {look_through_view(builder.graph(), dot.operands[0]).window,
                                look_through_view(builder.graph(), dot.operands[1]).window};
    if (target_.streams_factors && dot.dtype == DType::kF32 && is_batch_of_dots(windows, dot.axis)) return;
    const bool both_vary = windows[0].strides[dot.axis - 1] != 0 && windows[1].strides[dot.axis - 1] != 0;
    for (NodeId& factor : dot.operands) {
      factor = both_vary ? with_contiguous(builder, factor, dot.axis - 1) : gathered(builder, factor, dot.axis);
    }
  }

  // Integer units take several neighbours along the depth at a time. `integer_products` has made that one axis.
  NodeId with_contiguous_depth(Builder& builder, NodeId factor) {
    const auto [base, window] = look_through_view(builder.graph(), factor);
    const Op op = builder.graph()[base].op;
    const int64_t unit = target_.integers.depth_bytes / byte_size(builder.graph()[base].dtype);
    Layout distinct = window;
    bool is_ready = op != Op::kConstant && window.strides.back() == 1;
    for (int axis = 0; axis + 1 < window.rank(); ++axis) {
      if (window.strides[axis] == 0 || op == Op::kConstant) distinct.shape[axis] = 1;
      is_ready &= distinct.shape[axis] == 1 || window.strides[axis] % unit == 0;
    }
    if (is_ready) return factor;
    return broadcast(Value(&builder, copy_of(builder, view(Value(&builder, base), distinct).id())), window.shape).id();
  }

  // An operand with strided lanes is transposed first, if it is large and they lie far apart, or if it is read often.
  NodeId with_dense_lanes(Builder& builder, NodeId operand) {
    const Node& node = builder.graph()[operand];
    if (node.op != Op::kView || node.count() < kWorthAKernel) return operand;
    const Node& base = builder.graph()[node.operands[0]];
    int axis = node.window.rank() - 1;
    while (node.shape[axis] == 1) --axis;
    const bool is_reread = node.count() / kReuseToPack >= base.count();
    const bool pays = node.shape[axis] >= kShortestLanes &&
                      (is_reread || (node.window.strides[axis] >= kShortestLanes && byte_size(node.dtype) >= 4));
    return pays && base.op != Op::kIota && base.op != Op::kConstant
               ? with_contiguous(builder, operand, axis, Shortcut::kDenseLanes)
               : operand;
  }

  // A broadcast along the last axis keeps it apart from the one before, as for the statistics of groups of channels. If
  // it is too short for whole vectors, a small operand is first spread over both.
  NodeId with_merged_lanes(Builder& builder, NodeId operand) {
    if (builder.graph()[operand].op != Op::kView || builder.graph()[operand].count() < kWorthAKernel) return operand;
    const auto [base, window] = look_through_view(builder.graph(), operand);
    const int last = window.rank() - 1;
    const int64_t lanes = target_.vector_bytes / byte_size(builder.graph()[base].dtype);
    if (last < 2 || window.shape[last] == 1 || window.shape[last - 1] == 1 || window.shape[last] >= 2 * lanes ||
        window.shape[last] % lanes == 0 || window.strides[last] != 0 || window.strides[last - 1] == 0) {
      return operand;
    }
    Layout spread = window;
    for (int axis = 0; axis < last - 1; ++axis) {
      if (window.strides[axis] == 0) spread.shape[axis] = 1;
    }
    if (window.count() / kReuseToPack < spread.count()) return operand;
    target_.note(Shortcut::kMergedLanes);
    return broadcast(Value(&builder, copy_of(builder, view(Value(&builder, base), spread).id())), window.shape).id();
  }

 private:
  NodeId with_contiguous(Builder& builder, NodeId factor, int axis, Shortcut why = Shortcut::kRearrangedFactor) {
    const auto [base, window] = look_through_view(builder.graph(), factor);
    const std::optional<Transposition> moved = make_contiguous(window, axis, builder.graph()[base].count());
    return moved ? transposed(builder, base, *moved, why) : factor;
  }

  NodeId transposed(Builder& builder, NodeId base, const Transposition& moved, Shortcut why) {
    target_.note(why);
    const auto [entry, is_new] = transposed_.try_emplace({base, moved.copied.offset, moved.copied.shape});
    if (is_new) {
      const std::optional<Value> padded = padded_in_new_order(Value(&builder, base), moved);
      entry->second = padded ? padded->id() : copy_of(builder, view(Value(&builder, base), moved.copied).id());
    }
    return view(Value(&builder, entry->second), moved.window).id();
  }

  // Padding is a copy too, so it can do the transposing.
  std::optional<Value> padded_in_new_order(Value array, const Transposition& moved) const {
    const Node& node = array.node();
    Builder& builder = array.builder();
    if (node.op != Op::kUpdate || builder.graph()[node.operands[0]].op != Op::kConstant ||
        moved.copied.count() != node.count()) {
      return std::nullopt;
    }
    const std::optional<Layout> place =
        compose(node.window, permuted(Layout::row_major(moved.copied.shape), {0, 2, 1}));
    if (!place || !place->is_nested()) return std::nullopt;
    target_.note(Shortcut::kTransposingPad);
    const Bits fill = builder.graph()[node.operands[0]].constant;
    const Value inside(&builder, node.operands[1]);
    return update(builder.constant_bits(inside.dtype(), fill, moved.copied.shape), *place, inside);
  }

  // If a factor is scattered along both its lanes and its depth, as a convolution's may be, each element that a
  // tile reads would be in a cache line of its own.
  NodeId gathered(Builder& builder, NodeId factor, int depth_axis) {
    const auto [base, window] = look_through_view(builder.graph(), factor);
    const int64_t lane_stride = window.strides[depth_axis - 1];
    if (const auto planes = planes_for_few_rows(window, depth_axis - 1, depth_axis, builder.graph()[base].count())) {
      return transposed(builder, base, *planes, Shortcut::kPlanes);
    }
    const Layout depth = along_depth(window, depth_axis);
    Layout distinct = window;
    for (int axis = 0; axis < depth_axis; ++axis) {
      if (window.strides[axis] == 0) distinct.shape[axis] = 1;
    }
    if (lane_stride == 1 || depth.rank() < 2 || depth.strides.back() == 1) return factor;
    if (!distinct.is_nested()) {
      // The windows of an image: its channels go last.
      const bool is_far = lane_stride == 0 && window.strides.back() >= kFarStride && window.shape.back() >= kFarStride;
      const bool pays =
          window.count() / kReuseToRearrange >= std::min(distinct.count(), 2 * builder.graph()[base].count());
      return is_far && pays ? with_contiguous(builder, factor, window.rank() - 1) : factor;
    }
    if (window.count() / (lane_stride == 0 ? kReuseToRearrange : kReuseToPack) < distinct.count()) return factor;
    if (lane_stride > 0 && lane_stride < depth.strides.back()) {
      return with_contiguous(builder, factor, depth_axis - 1);
    }
    target_.note(Shortcut::kRearrangedFactor);
    const NodeId compact = copy_of(builder, view(Value(&builder, base), distinct).id());
    return broadcast(Value(&builder, compact), window.shape).id();
  }

  const Target& target_;
  std::unordered_map<NodeId, NodeId> copies_;
  std::map<std::tuple<NodeId, int64_t, Dims>, NodeId> transposed_;
};

}  // namespace

Graph materialise(Graph graph, const Target& target) {
  Copier copier(target);
  Builder result(rewrite(std::move(graph), [&](Builder& builder, NodeId, Node node) {
    if (node.op == Op::kView && builder.graph()[node.operands[0]].op == Op::kView) {
      node.operands[0] = copier.copy_of(builder, node.operands[0]);
    } else if (node.op == Op::kGather || node.op == Op::kArgsort) {
      node.operands[0] = copier.in_memory(builder, node.operands[0]);
    } else if (is_integer_product(node)) {
      for (NodeId& factor : node.operands) factor = copier.with_contiguous_depth(builder, factor);
    } else if (node.op == Op::kDot) {
      copier.arrange_factors(builder, node);
    } else if (target.transposes_fast && node.op == Op::kScatter) {
      node.operands[2] = copier.with_dense_lanes(builder, node.operands[2]);
    } else if (target.transposes_fast && node.op != Op::kCopy &&
               (is_elementwise(node.op) || node.op == Op::kReduce || node.op == Op::kHadamard)) {
      for (NodeId& operand : node.operands) {
        operand = copier.with_dense_lanes(builder, operand);
        if (is_elementwise(node.op)) operand = copier.with_merged_lanes(builder, operand);
      }
    }
    return builder.add(std::move(node));
  }));

  // An earlier write may already have changed the input that a later one copies from.
  std::vector<Write> writes = result.graph().writes;
  for (Write& write : writes) {
    if (result.graph()[look_through_view(result.graph(), write.value).base].op == Op::kInput) {
      write.value = copier.copy_of(result, write.value);
    }
  }
  Graph finished = result.finish();
  finished.writes = std::move(writes);
  return finished;
}

}  // namespace isograd
