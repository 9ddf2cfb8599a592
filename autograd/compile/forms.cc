#include "autograd/compile/forms.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>

namespace isograd::autograd {
namespace {

constexpr size_t kMaxFamilies = 64;

std::atomic<int64_t> next_form_id;

template <typename Visit>
void visit_numbers(Argument& argument, const Visit& visit) {
  if (auto* list = std::get_if<ArgumentList>(&argument.value)) {
    for (Argument& item : *list) visit_numbers(item, visit);
  } else if (std::holds_alternative<int64_t>(argument.value) || std::holds_alternative<double>(argument.value)) {
    visit(argument);
  }
}

// The integers and floats among a call's arguments. The index that picks one of several results is part of the call.
template <typename Visit>
void for_each_number(CapturedNode& call, const Visit& visit) {
  if (call.target == "operator.getitem") return;
  for (Argument& argument : call.args) visit_numbers(argument, visit);
  for (auto& keyword : call.kwargs) visit_numbers(keyword.second, visit);
}

// All that the graph computes by, but for the values of its numbers, which go to `numbers`.
Key calls_of(const CapturedGraph& graph, std::vector<Scalar::Number>& numbers) {
  Key key(16 * graph.nodes.size());
  key.add(graph.nodes.size());
  for (const CapturedNode& node : graph.nodes) {
    key.add(static_cast<uint64_t>(node.kind));
    if (node.kind != CapturedNode::Kind::kCall) continue;
    CapturedNode call = node;
    for_each_number(call, [&](Argument& number) {
      if (auto* whole = std::get_if<int64_t>(&number.value)) numbers.emplace_back(std::exchange(*whole, 0));
      if (auto* real = std::get_if<double>(&number.value)) numbers.emplace_back(std::exchange(*real, 0));
    });
    key.add_text(call.target);
    key.add_constant({std::move(call.args)});
    key.add(call.kwargs.size());
    for (const auto& [name, value] : call.kwargs) {
      key.add_text(name);
      key.add_constant(value);
    }
  }
  key.add_constant({graph.results});
  return key;
}

// Floats are compared by their bits, since -0.0 is not 0.0 to a graph.
uint64_t bits_of(const Scalar::Number& number) {
  const auto* real = std::get_if<double>(&number);
  return real != nullptr ? std::bit_cast<uint64_t>(*real) : static_cast<uint64_t>(std::get<int64_t>(number));
}

}  // namespace

Form Forms::find(const CapturedGraph& graph) {
  std::vector<Scalar::Number> numbers;
  Key calls = calls_of(graph, numbers);
  std::vector<uint64_t> bits(numbers.size());
  std::ranges::transform(numbers, bits.begin(), bits_of);

  const std::scoped_lock lock(mutex_);
  if (const auto found = std::ranges::find(families_, calls, &Family::calls); found != families_.end()) {
    families_.splice(families_.begin(), families_, found);
  } else {
    families_.push_front({std::move(calls), bits, std::vector<bool>(bits.size()), next_form_id++});
    if (families_.size() > kMaxFamilies) families_.pop_back();
  }
  Family& family = families_.front();
  Form form{.is_hole = family.is_hole};
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (bits[i] != family.numbers[i]) form.is_hole[i] = true;
    if (form.is_hole[i]) form.fillings.push_back(numbers[i]);
  }
  if (form.is_hole != family.is_hole) {
    family.is_hole = form.is_hole;
    family.form_id = next_form_id++;
  }
  form.id = family.form_id;
  return form;
}

void HoleFiller::fill(CapturedNode& call) {
  for_each_number(call, [&](Argument& number) {
    if (form_.is_hole[next_number_++]) number = fillings_[next_hole_++];
  });
}

}  // namespace isograd::autograd
