#include "autograd/tape/trace.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <unordered_set>

#include "autograd/tape/operator.h"
#include "autograd/tape/outline.h"
#include "autograd/tape/thread_state.h"
#include "base/error.h"
#include "base/fork_safe.h"
#include "frontend/aten/operators.h"

namespace isograd::autograd {
namespace {

using Role = TracedValue::Role;

std::atomic<uint64_t> last_trace;

std::shared_ptr<Storage> no_memory(int64_t bytes) { return std::make_shared<Storage>(nullptr, bytes, nullptr); }

bool is_pointwise(const std::string& target) {
  const auto& targets = made_once([] {
    std::unordered_set<std::string> all{"aten.to.dtype"};
    for (const aten::OperatorInfo& info : aten::all_operators()) {
      if (info.is_pointwise) all.insert(info.schema.target);
    }
    return all;
  });
  return targets.contains(target);
}

Role role_of(const Callee& callee, const Outline& outline, const Tensors& tensors) {
  if (outline.is_view) return Role::kView;
  if (!outline.written.empty() || outline.is_random || outline.gives_list) return Role::kCostly;
  return tensors.empty() || is_pointwise(callee.target) ? Role::kCheap : Role::kCostly;
}

}  // namespace

Trace::Trace() : id_(++last_trace), writer_("compile") {}

Tensor Trace::stand_for(Array array, const std::shared_ptr<Contents>& shared, const Argument& node, Role role) {
  values_.resize(nodes().size());
  values_[index_of(node)] = {role, array.storage()};
  const Tensor tensor = shared ? make_alias(std::move(array), shared) : make_tensor(std::move(array));
  contents_of(tensor)->trace = id_;
  contents_of(tensor)->traced_node = index_of(node);
  return tensor;
}

Tensor Trace::add_input(std::string name, Array array, const std::shared_ptr<Contents>& shared, Role role) {
  Annotation type{.dtype = array.dtype()};
  for (const int64_t size : array.shape()) type.shape.push_back(std::to_string(size));
  const Argument node = writer_.add(
      {.kind = CapturedNode::Kind::kInput, .name = name, .target = std::move(name), .annotation = std::move(type)});
  return stand_for(std::move(array), shared, node, role);
}

Tensor Trace::add_argument(const Tensor& outer) {
  require(contents_of(outer)->trace == 0, "a tensor from inside compile() has no elements, so it cannot be used here");
  const Array& array = array_of(outer);
  std::shared_ptr<Contents>& shared = memories_[array.storage().get()];
  const auto storage = shared ? shared->array.storage() : no_memory(array.storage()->bytes());
  const Tensor proxy =
      add_input(cat("primals_", inputs_.size() + 1), {array.dtype(), array.layout(), storage}, shared, Role::kInput);
  if (!shared) shared = contents_of(proxy);
  if (needs_gradient(outer)) {
    const auto node =
        make_barrier("a backward pass inside compile() cannot reach a tensor from outside; use grad()", {});
    node->slots.push_back(slot_of(outer));
    variable_of(proxy).edge = {node, 0};
  }
  inputs_.push_back({outer, proxy, variable_of(proxy).edge});
  return proxy;
}

Tensor Trace::import(const Tensor& tensor) {
  if (contents_of(tensor)->trace == id_) return tensor;
  const auto found = captured_.find(handle_of(tensor));
  if (found != captured_.end()) return found->second;
  return captured_[handle_of(tensor)] = add_argument(tensor);
}

Tensor Trace::import_literal(const Tensor& tensor) {
  const Array& array = array_of(tensor);
  std::string key = cat(array.dtype(), isograd::to_string(array.shape()));
  key.append(reinterpret_cast<const char*>(array.address(0)), array.count() * byte_size(array.dtype()));
  Tensor& proxy = literals_[key];
  if (!proxy.defined()) proxy = add_argument(tensor);
  return proxy;
}

Tensor Trace::add_tangent(const Slot& type, int number) {
  const auto storage = no_memory(element_count(type.shape) * byte_size(type.dtype));
  return add_input(cat("tangents_", number + 1), {type.dtype, Layout::row_major(type.shape), storage}, nullptr,
                   Role::kTangent);
}

bool Trace::is_local(const Tensor& tensor) const {
  return contents_of(tensor)->trace == id_ &&
         std::ranges::none_of(inputs_, [&](const Input& input) { return handle_of(input.proxy) == handle_of(tensor); });
}

void Trace::forget_outer() {
  for (Input& input : inputs_) input.outer = {};
  memories_.clear();
}

Tensors Trace::append(const Callee& callee, const ArgumentList& args, const Tensors& tensors) {
  const std::shared_ptr<const Outline> outline = outline_of(callee, args, tensors);
  for (const int operand : outline->written) {
    const std::shared_ptr<Contents>& contents = contents_of(tensors[operand]);
    writes_.push_back({contents, contents->version()});
  }
  const Role role = role_of(callee, *outline, tensors);
  const Argument node =
      writer_.call(callee, substitute(args, [&](int index) { return Argument{NodeRef{node_of(tensors[index])}}; }));
  values_.push_back({role});

  std::map<int, std::shared_ptr<Contents>> outputs;
  Tensors results;
  for (const std::optional<ResultSpec>& spec : outline->results) {
    if (!spec) {
      results.emplace_back();
      continue;
    }
    const std::shared_ptr<Contents> shared =
        spec->views_input ? contents_of(tensors[spec->storage]) : outputs[spec->storage];
    const auto storage = shared ? shared->array.storage() : no_memory(outline->new_bytes[spec->storage]);
    const Layout layout = spec->views_input ? placed(*spec, shared->array) : spec->layout;
    const Argument own = outline->gives_list ? writer_.item(node, std::ssize(results)) : node;
    results.push_back(stand_for({spec->dtype, layout, storage}, shared, own, role));
    if (!shared) outputs[spec->storage] = contents_of(results.back());
  }
  return results;
}

Tensor in_trace(const Tensor& tensor) {
  return thread_state.trace != nullptr && tensor.defined() ? thread_state.trace->import(tensor) : tensor;
}

}  // namespace isograd::autograd
