#include "autograd/compile/precompiled.h"

#include <algorithm>
#include <atomic>
#include <set>
#include <unordered_map>

#include "autograd/compile/precompiled_node.h"
#include "autograd/tape/copy_slices.h"
#include "autograd/tape/engine.h"
#include "autograd/tape/history.h"
#include "autograd/tape/kernel.h"
#include "base/error.h"

namespace isograd::autograd {
namespace {

std::atomic<int64_t> next_id;

void add_signature(Key& key, const Tensor& tensor) {
  key.add(!tensor.defined() ? 0 : needs_gradient(tensor) ? 1 : 2);
  if (tensor.defined()) key.add_layout(array_of(tensor));
}

// While it lives, operators go to the trace, and hooks on saved tensors are left to the one node of a call.
class Tracing {
 public:
  explicit Tracing(Trace& trace) : trace_(thread_state.trace, &trace), packer_(thread_state.packer, nullptr) {}

 private:
  Setting<Trace*> trace_;
  Setting<const std::shared_ptr<const Packer>*> packer_;
};

using Variables = std::unordered_map<const Variable*, int>;

Variables proxies_of(const Trace& trace) {
  Variables numbers;
  for (const Trace::Input& input : trace.inputs()) numbers.emplace(handle_of(input.proxy).get(), numbers.size());
  return numbers;
}

// What the forward graph returns for each output. Outputs that view an input, or one another, are made afterwards as
// ordinary views, so that a write to one reaches the others' histories.
Tensors primaries_of(const Tensors& outputs, const Variables& proxies) {
  std::unordered_map<const Variable*, std::set<const Variable*>> viewers;
  for (const Tensor& output : outputs) {
    if (output.defined()) viewers[handle_of(base_of(output)).get()].insert(handle_of(output).get());
  }
  Tensors primaries;
  primaries.reserve(outputs.size());
  for (const Tensor& output : outputs) {
    const Variable* base = output.defined() ? handle_of(base_of(output)).get() : nullptr;
    primaries.push_back(base != nullptr && (proxies.contains(base) || viewers[base].size() > 1) ? base_of(output)
                                                                                                : output);
  }
  return primaries;
}

Tensors inputs_for(const Tensors& arguments, const Tensors& captured) {
  Tensors inputs;
  inputs.reserve(arguments.size() + captured.size());
  std::ranges::copy_if(arguments, std::back_inserter(inputs), &Tensor::defined);
  inputs.insert(inputs.end(), captured.begin(), captured.end());
  return inputs;
}

std::set<const Storage*> storages_of(std::span<const Trace::Write> writes) {
  std::set<const Storage*> storages;
  for (const Trace::Write& write : writes) storages.insert(write.contents->array.storage().get());
  return storages;
}

}  // namespace

Key signature_of(const Tensors& arguments) {
  Key key(8 * arguments.size() + 1);
  key.add(static_cast<uint64_t>(thread_state.grad_enabled));
  for (const Tensor& argument : arguments) add_signature(key, argument);
  return key;
}

Lineage::Lineage() : id(next_id++) {}

Precompiled::Precompiled(const CompiledFunction::Body& body, std::shared_ptr<Lineage> lineage, const Tensors& arguments,
                         Tensors& captured)
    : lineage_(std::move(lineage)), signature_(signature_of(arguments)) {
  const Tracing tracing(trace_);
  Tensors proxies;
  proxies.reserve(arguments.size());
  for (const Tensor& argument : arguments)
    proxies.push_back(argument.defined() ? trace_.add_argument(argument) : Tensor());
  const size_t argument_count = trace_.inputs().size();
  Tensors outputs = body(proxies);
  for (Tensor& output : outputs) output = in_trace(output);
  const Tensors primaries = primaries_of(outputs, proxies_of(trace_));
  find_roots(primaries);

  const int boundary = static_cast<int>(trace_.nodes().size());
  const size_t forward_writes = trace_.writes().size();
  const std::vector<bool> all_fed(roots_.size(), true);
  const Tensors gradients = trace_backward(all_fed);
  parts_ = partition(trace_, boundary, gradients);
  plan_values(outputs, primaries, boundary);
  note_writes(forward_writes);
  if (!roots_.empty()) {
    for (const int saved : add_backward(all_fed, boundary, forward_writes, gradients).written)
      saved_[saved].is_written = true;
  }
  for (const Trace::Input& input : std::span(trace_.inputs()).subspan(argument_count)) captured.push_back(input.outer);
  guard_ = guard_for(arguments, captured);
  node_count_ = trace_.nodes().size();
  trace_.forget_outer();
}

// Gradients come in for the outputs that need one, and for the inputs whose history a write has changed.
void Precompiled::find_roots(const Tensors& primaries) {
  Variables seen = proxies_of(trace_);
  for (const Tensor& primary : primaries) {
    if (needs_gradient(primary) && seen.emplace(handle_of(primary).get(), 0).second) roots_.push_back({-1, primary});
  }
  for (const Trace::Input& input : trace_.inputs()) {
    if (variable_of(input.proxy).edge.node == input.edge.node) continue;
    const auto shares = [&](const Trace::Input& other) { return share_memory(other.proxy, input.proxy); };
    require_supported(std::ranges::count_if(trace_.inputs(), shares) == 1,
                      "inside compile(), a recorded write to an input that shares its memory with another");
    roots_.push_back({-1, input.proxy});
  }
}

// Gives a gradient for each of the trace's inputs. The trace's tape stays as it was, for the next backward.
Tensors Precompiled::trace_backward(const std::vector<bool>& is_fed) {
  if (roots_.empty()) return {};
  Tensors roots;
  BackwardOptions options{.retain_graph = true, .allow_unused = true};
  for (int slot = 0; slot < std::ssize(roots_); ++slot) {
    if (!is_fed[slot]) continue;
    roots.push_back(roots_[slot].traced);
    options.seeds.push_back(trace_.add_tangent(slot_of(roots.back()), slot));
  }
  Request request = make_request(roots, &roots, options);
  request.inputs.clear();
  for (const Trace::Input& input : trace_.inputs()) {
    if (input.edge.node) request.inputs.push_back(input.edge);
  }
  const size_t input_count = trace_.inputs().size();
  const size_t first_write = trace_.writes().size();
  const Tensors answers = request.inputs.empty() ? Tensors() : run_eagerly(request);
  for (size_t i = trace_.writes().size(); i-- > first_write;) {
    trace_.writes()[i].contents->version() = trace_.writes()[i].old_version;
  }
  Tensors gradients(trace_.inputs().size());
  for (size_t i = 0, next = 0; i < input_count && next < answers.size(); ++i) {
    if (trace_.inputs()[i].edge.node) gradients[i] = answers[next++];
  }
  return gradients;
}

void Precompiled::plan_values(const Tensors& outputs, const Tensors& primaries, int boundary) {
  const int input_count = static_cast<int>(trace_.inputs().size());
  std::vector<int> results;
  const auto add_result = [&](int node) {
    results.push_back(node);
    return input_count + static_cast<int>(results.size()) - 1;
  };
  Variables values = proxies_of(trace_);
  for (size_t i = 0; i < outputs.size(); ++i) {
    Output& output = outputs_.emplace_back();
    if (!outputs[i].defined()) continue;
    const auto [value, is_new] = values.try_emplace(handle_of(primaries[i]).get());
    if (is_new) value->second = add_result(node_of(primaries[i]));
    output.value = value->second;
    output.write_problem = is_new ? variable_of(base_of(primaries[i])).write_problem : nullptr;
    if (handle_of(primaries[i]) == handle_of(outputs[i])) continue;
    output.view = array_of(outputs[i]).layout();
    output.view->offset = relative_offset(*output.view, array_of(primaries[i]).layout());
  }
  for (Root& root : roots_) root.value = values.at(handle_of(root.traced).get());
  std::unordered_map<int, int> input_at;
  for (const Trace::Input& input : trace_.inputs()) input_at.emplace(node_of(input.proxy), input_at.size());
  for (const int node : parts_.saved) saved_.push_back({input_at.contains(node) ? input_at[node] : add_result(node)});
  forward_ = std::make_unique<Function>(forward_graph(trace_, boundary, results));
}

void Precompiled::note_writes(size_t forward_writes) {
  const auto by_forward = storages_of(std::span(trace_.writes()).first(forward_writes));
  const auto by_either = storages_of(trace_.writes());
  for (int i = 0; i < std::ssize(trace_.inputs()); ++i) {
    const Storage* storage = array_of(trace_.inputs()[i].proxy).storage().get();
    if (by_forward.contains(storage)) written_inputs_.push_back(i);
    writes_inputs_ |= by_either.contains(storage);
  }
}

const BackwardGraph& Precompiled::add_backward(const std::vector<bool>& is_fed, int begin, size_t first_write,
                                               const Tensors& gradients) {
  BackwardGraph made{.graph = backward_graph(trace_, parts_, begin, gradients)};
  made.graph.results.resize(forward_->input_count());
  made.form = lineage_->forms.find(made.graph);
  const auto written = storages_of(std::span(trace_.writes()).subspan(first_write));
  for (int i = 0; i < std::ssize(parts_.saved); ++i) {
    if (written.contains(trace_.values()[parts_.saved[i]].storage.get())) made.written.push_back(i);
  }
  std::vector<Slot> types;
  for (size_t slot = 0; slot < roots_.size(); ++slot) {
    if (is_fed[slot]) types.push_back(slot_of(roots_[slot].traced));
  }
  made.function = std::make_unique<Function>(with_prologue(made.graph, id(), types));
  return backwards_[is_fed] = std::move(made);
}

const BackwardGraph& Precompiled::backward(const std::vector<bool>& is_fed) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = backwards_.find(is_fed); found != backwards_.end()) return found->second;
  const Tracing tracing(trace_);
  const int begin = static_cast<int>(trace_.nodes().size());
  const size_t first_write = trace_.writes().size();
  const Tensors gradients = trace_backward(is_fed);
  return add_backward(is_fed, begin, first_write, gradients);
}

Key Precompiled::guard_for(const Tensors& arguments, const Tensors& captured) const {
  Key key(8 * captured.size());
  for (const Tensor& tensor : captured) add_signature(key, tensor);
  if (!writes_inputs_) return key;
  std::unordered_map<const Storage*, uint64_t> numbers;
  for (const Tensor& input : inputs_for(arguments, captured))
    key.add(numbers.emplace(array_of(input).storage().get(), numbers.size()).first->second);
  return key;
}

bool Precompiled::fits(const Key& signature, const Tensors& arguments, const Tensors& captured) const {
  return signature == signature_ && guard_for(arguments, captured) == guard_;
}

void Precompiled::leave_node(Edges edges, const Tensors& values) {
  const auto node = make_precompiled_node(std::move(edges), shared_from_this());
  for (const Root& root : roots_) node->slots.push_back(slot_of(values[root.value]));
  ArgumentList tensors;
  tensors.reserve(saved_.size());
  for (const SavedValue& saved : saved_) {
    const std::shared_ptr<Contents>& contents = contents_of(values[saved.value]);
    tensors.push_back(saved.is_written ? node->saved.add_unchecked(contents, {}) : node->saved.add(contents, {}));
  }
  node->saved.values.emplace_back().value = std::move(tensors);
  for (int slot = 0; slot < std::ssize(roots_); ++slot) record_overwrite(values[roots_[slot].value], {node, slot});
}

Tensors Precompiled::call(const Tensors& arguments, const Tensors& captured) {
  Tensors values = inputs_for(arguments, captured);
  Edges edges;
  for (size_t i = 0; !roots_.empty() && i < values.size(); ++i) edges.push_back(gradient_edge(values[i]));
  for (const Root& root : roots_) {
    if (root.value < std::ssize(values)) require_writable(values[root.value], true);
  }
  const Tensors results = run(*forward_, values);
  for (const int input : written_inputs_) ++contents_of(values[input])->version();
  values.insert(values.end(), results.begin(), results.end());
  if (!roots_.empty()) leave_node(std::move(edges), values);

  Tensors outputs;
  outputs.reserve(outputs_.size());
  for (const Output& output : outputs_) {
    if (output.write_problem != nullptr) {
      variable_of(values[output.value]).write_problem = output.write_problem;
      variable_of(values[output.value]).aliased_version = values[output.value].version();
    }
    outputs.push_back(output.value < 0 ? Tensor()
                      : output.view    ? strided_view(values[output.value], *output.view)
                                       : values[output.value]);
  }
  return outputs;
}

}  // namespace isograd::autograd
