#include "autograd/tape/operator.h"

#include <mutex>
#include <unordered_map>

#include "autograd/tape/formula.h"
#include "autograd/tape/history.h"
#include "autograd/tape/kernel.h"
#include "autograd/tape/node_memory.h"
#include "autograd/tape/thread_state.h"
#include "autograd/tape/trace.h"
#include "base/error.h"
#include "base/fork_safe.h"
#include "frontend/rules/rules.h"
#include "runtime/api/internal_types.h"

namespace isograd::autograd {
namespace {

bool is_floating(const Tensor& tensor) { return tensor.defined() && is_float(array_of(tensor).dtype()); }

bool holds_variable(const Argument& argument, const Tensors& tensors) {
  if (const auto* list = std::get_if<ArgumentList>(&argument.value)) {
    return std::ranges::any_of(*list, [&](const Argument& item) { return holds_variable(item, tensors); });
  }
  const auto* tensor = std::get_if<NodeRef>(&argument.value);
  return tensor != nullptr && needs_gradient(tensors[tensor->index]);
}

}  // namespace

Call::Call() = default;
Call::Call(Call&& other) noexcept = default;
Call::~Call() = default;

Argument Call::refer(const Tensor& tensor) {
  if (!tensor.defined()) return {};
  tensors.push_back(tensor);
  return {NodeRef{static_cast<int32_t>(tensors.size()) - 1}};
}

void Call::reserve() {
  args.reserve(6);
  tensors.reserve(4);
}

void Call::add(const Tensor& tensor) { args.push_back(refer(tensor)); }

void Call::add(const Tensors& list) {
  ArgumentList items;
  items.reserve(list.size());
  for (const Tensor& tensor : list) items.push_back(refer(tensor));
  args.emplace_back().value = std::move(items);
}

void Call::add(const Scalar& number) {
  std::visit([this](auto value) { args.emplace_back().value = value; }, number.number());
}

void Call::add(DType dtype) { add(symbol_of(api::to_internal(dtype))); }
void Call::add(const Shape& integers) { add(Dims(integers.begin(), integers.end())); }
void Call::add(const Dims& integers) { args.push_back(list_of(integers)); }
void Call::add(const char* text) { args.emplace_back().value = std::string(text); }
void Call::add(const Symbol& symbol) { args.emplace_back().value = symbol; }
void Call::add(std::nullopt_t /*none*/) { args.emplace_back(); }

const Operator& Operator::named(std::string_view target) {
  using Known = std::unordered_map<const derivatives::Rule*, Operator>;
  auto& [mutex, known] = made_once([] { return std::pair<Mutex, Known>(); });
  const derivatives::Rule* rule = derivatives::rule_for(target);
  if (rule == nullptr) rule = derivatives::rule_for(std::string(target) += ".default");
  if (rule == nullptr) fail_as(Error::Kind::kUnsupported, "unsupported operator ", target);
  const std::scoped_lock lock(mutex);
  return known.try_emplace(rule, *rule).first->second;
}

Operator::Operator(const derivatives::Rule& rule) : rule_(rule), callee_{rule.target} {
  for (const aten::Parameter& parameter : rule.schema->parameters) {
    if (parameter.keyword_only) callee_.keywords.push_back(parameter.name);
  }
  in_place_callee_ = callee_;
  callee_.may_view = rule.schema->returns_view;
  in_place_callee_.is_in_place = true;
  in_place_callee_.target.insert(rule.target.rfind('.'), 1, '_');
  in_place_rule_ = derivatives::rule_for(in_place_callee_.target);
  if (in_place_rule_ == nullptr) in_place_rule_ = &rule;
}

void Operator::complete(Call& call) const {
  const std::vector<aten::Parameter>& parameters = rule_.schema->parameters;
  require(call.args.size() <= parameters.size(), target(), " takes at most ", parameters.size(), " arguments");
  for (size_t i = 0; i < call.args.size(); ++i) {
    // Beside floats, x * 2 and x * 2.5 are one kernel and one capture.
    const auto* whole = std::get_if<int64_t>(&call.args[i].value);
    if (whole == nullptr || parameters[i].type != aten::ParameterType::kTensor) continue;
    constexpr int64_t kExact = int64_t{1} << 53;
    if (*whole >= -kExact && *whole <= kExact && std::ranges::any_of(call.tensors, is_floating)) {
      call.args[i].value = static_cast<double>(*whole);
    }
  }
  for (size_t i = call.args.size(); i < parameters.size(); ++i) {
    require(parameters[i].default_value.has_value(), target(), ": argument '", parameters[i].name, "' is missing");
    call.args.push_back(*parameters[i].default_value);
  }
  if (thread_state.trace == nullptr) return;
  for (Tensor& tensor : call.tensors) tensor = in_trace(tensor);
}

bool Operator::must_record(const Call& call) const {
  if (!thread_state.grad_enabled) return false;
  if (rule_.decompose || rule_.is_unsupported) return std::ranges::any_of(call.tensors, needs_gradient);
  return std::ranges::any_of(rule_.inputs, [&](int input) { return holds_variable(call.args[input], call.tensors); });
}

Tensors Operator::all(Call call) const {
  complete(call);
  const bool records = must_record(call);
  if (records && rule_.decompose) return decompose(rule_, std::move(call));
  Tensors results = execute(callee_, call.args, call.tensors);
  if (records && std::ranges::any_of(results, is_floating)) {
    require_supported(!rule_.is_unsupported, "the derivative of ", target());
    record_call(rule_, call, results);
  }
  for (int i = 0; i < std::ssize(results); ++i) {
    if (!results[i].defined() || !contents_of(results[i])->owner) continue;
    const auto parent =
        std::ranges::find_if(call.tensors, [&](const Tensor& operand) { return share_memory(operand, results[i]); });
    if (parent == call.tensors.end()) continue;
    const bool can_replay = thread_state.replays_views && call.tensors.size() == 1;
    track_view(results[i], *parent, can_replay ? ViewStep{this, call.args, i} : ViewStep());
  }
  return results;
}

Tensor Operator::one(Call call) const { return std::move(all(std::move(call)).at(0)); }

void Operator::in_place(Call call) const {
  complete(call);
  require(!call.tensors.empty() && std::holds_alternative<NodeRef>(call.args[0].value), "the tensor is undefined");
  const Tensor& self = call.tensors[0];
  const bool records = must_record(call) && is_floating(self);
  require_writable(self, records);
  std::shared_ptr<FormulaNode> node;
  if (records) {
    require_supported(in_place_rule_->derivative != nullptr, "the derivative of ", in_place_callee_.target);
    node = make_node<FormulaNode>(*in_place_rule_, call, self);
  }
  execute(in_place_callee_, call.args, call.tensors);
  ++contents_of(self)->version();
  if (!records) return;
  node->take_results({self});
  record_write(self, std::move(node));
}

}  // namespace isograd::autograd
