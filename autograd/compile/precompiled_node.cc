#include "autograd/compile/precompiled_node.h"

#include <algorithm>

#include "autograd/compile/precompiled.h"
#include "autograd/tape/history.h"
#include "autograd/tape/kernel.h"
#include "autograd/tape/recorder.h"
#include "autograd/tape/thread_state.h"
#include "autograd/tape/walk.h"
#include "base/error.h"

namespace isograd::autograd {
namespace {

// Names are given while copying, so they need no matching afterwards, and do not depend on the operators.
Argument inline_backward(GraphWriter& writer, const CapturedGraph& backward, const std::string& prefix,
                         const Argument& saved, const ArgumentList& grads, ArgumentList types,
                         HoleFiller* filler = nullptr) {
  const Argument tangents = writer.call("materialize", "isograd_materialize_gradients", {{grads}, {std::move(types)}});
  const Argument arguments = writer.call("call_aot_bwd_prologue", engine_target("call_aot_bwd_prologue"),
                                         {saved, {ArgumentList()}, {ArgumentList()}, tangents});
  ArgumentList places;
  const auto place_of = [&](int node) { return places[node]; };
  for (const CapturedNode& node : backward.nodes) {
    CapturedNode copy = node.kind == CapturedNode::Kind::kCall
                            ? substitute(node, place_of)
                            : CapturedNode{.target = "operator.getitem", .args = {arguments, {std::ssize(places)}}};
    if (filler != nullptr && node.kind == CapturedNode::Kind::kCall) filler->fill(copy);
    copy.name = prefix + node.name;
    // Its operand may have other strides here than it had in the trace.
    if (copy.target == "aten.view.default") copy.target = "aten.reshape.default";
    places.push_back(writer.add(std::move(copy)));
  }
  return writer.call("aot_bwd_epilogue", "isograd_aot_epilogue", {{grads}, {substitute(backward.results, place_of)}});
}

template <typename Grads>
Grads fed_only(const Step& step, Grads grads) {
  Grads fed;
  for (size_t slot = 0; slot < grads.size(); ++slot) {
    if (step.is_fed[slot] != 0) fed.push_back(std::move(grads[slot]));
  }
  return fed;
}

class PrecompiledNode final : public TapeNode {
 public:
  PrecompiledNode(Edges to, std::shared_ptr<Precompiled> function)
      : TapeNode(std::move(to)), function_(std::move(function)) {}

  [[nodiscard]] std::string name() const override { return cat("CompiledFunctionBackward", function_->id()); }

  Tensors apply(const Step& step, Tensors grads) override {
    const BackwardGraph& backward = graph_for(step);
    Tensors inputs = unpack();
    for (const Tensor& grad : fed_only(step, grads)) inputs.push_back(grad);
    Tensors results = run(*backward.function, inputs);
    for (const int index : backward.written) ++contents_of(inputs[index])->version();
    if (thread_state.grad_enabled) bar_second_derivatives(grads, results);
    return results;
  }

  void collect(const Step& step, Walk& walk) const override {
    const BackwardGraph& backward = graph_for(step);
    walk.key().add(backward.form.id);
    walk.add_saved(*this);
    for (const Scalar::Number& number : backward.form.fillings) walk.add_scalar(number);
    for (const int index : backward.written) {
      if (saved.tensors[index].contents) walk.add_write(saved.tensors[index].contents);
    }
  }

  Argument record(const Step& step, Recorder& recorder, ArgumentList grads) const override {
    const BackwardGraph& backward = graph_for(step);
    const ArgumentList values = recorder.take_saved(*this);
    ArgumentList fillings(backward.form.fillings.size());
    for (Argument& filling : fillings) filling = recorder.take_scalar();
    HoleFiller filler(backward.form, std::move(fillings));
    ArgumentList types;
    types.reserve(slots.size());
    for (int slot = 0; slot < std::ssize(slots); ++slot) types.push_back(recorder.metadata(recorder.position(), slot));
    const int earlier = recorder.count_use(function_->id());
    const std::string prefix = cat("aot", function_->id(), "_", earlier == 0 ? "" : cat(earlier, "_"));
    return inline_backward(recorder.writer(), backward.graph, prefix, values[0], fed_only(step, std::move(grads)),
                           fed_only(step, std::move(types)), &filler);
  }

 private:
  [[nodiscard]] const BackwardGraph& graph_for(const Step& step) const {
    return function_->backward(std::vector<bool>(step.is_fed, step.is_fed + slots.size()));
  }

  void bar_second_derivatives(const Tensors& grads, const Tensors& results) const {
    Edges sources = edges;
    for (const Tensor& grad : grads) {
      if (grad.defined()) sources.push_back(gradient_edge(grad));
    }
    const auto barrier = make_barrier("a function from compile() has no second derivative", std::move(sources));
    for (const Tensor& result : results) {
      if (!result.defined()) continue;
      variable_of(result).edge = {barrier, static_cast<int>(barrier->slots.size())};
      barrier->slots.push_back(slot_of(result));
    }
  }

  std::shared_ptr<Precompiled> function_;
};

}  // namespace

std::shared_ptr<TapeNode> make_precompiled_node(Edges edges, std::shared_ptr<Precompiled> function) {
  return std::make_shared<PrecompiledNode>(std::move(edges), std::move(function));
}

CapturedGraph with_prologue(const CapturedGraph& backward, int64_t id, std::span<const Slot> tangents) {
  GraphWriter writer(cat("CompiledFunctionBackward", id));
  ArgumentList saved;
  for (const CapturedNode& node : backward.nodes) {
    if (node.kind == CapturedNode::Kind::kInput) saved.push_back(writer.input("input", node.target));
  }
  const ArgumentList grads(saved.end() - std::ssize(tangents), saved.end());
  saved.resize(saved.size() - tangents.size());
  ArgumentList types;
  types.reserve(tangents.size());
  for (const Slot& type : tangents) types.push_back(metadata_of(type.dtype, list_of(type.shape)));
  const Argument results = inline_backward(writer, backward, cat("aot", id, "_"), {saved}, grads, std::move(types));
  return std::move(writer).finish({results});
}

}  // namespace isograd::autograd
