#include "autograd/tape/walk.h"

#include <typeinfo>

#include "base/error.h"

namespace isograd::autograd {
namespace {

// Words that no constant's key starts with.
enum Tag : uint8_t { kList = 32, kSize, kScalar, kPacked, kTensor };

constexpr uint64_t pair_of(uint64_t high, uint64_t low) { return high << 32 | low; }

}  // namespace

PlannedWrites::~PlannedWrites() {
  for (const auto& [contents, uses_before] : writes_) {
    if (uses_before > reached_) --contents->version();
  }
}

void PlannedWrites::add(std::shared_ptr<Contents> contents, size_t uses_before) {
  ++writes_.emplace_back(std::move(contents), uses_before).first->version();
}

Walk::Walk(const Schedule& schedule, bool accumulates)
    : schedule_(schedule), key_(20 * schedule.steps().size()), step_numbers_(schedule.steps().size(), -1) {
  const size_t count = schedule.steps().size();
  marks_.reserve(count + 1);
  uses_.reserve(2 * count);
  inputs_.reserve(count + count / 2);
  sizes_.reserve(2 * count);
  input_numbers_.reserve(count / 2);
  for (int position = 0; position < std::ssize(schedule.steps()); ++position) {
    marks_.push_back({static_cast<int>(key_.words().size()), static_cast<int>(sizes_.size())});
    if (position == 0) key_.add(pair_of(schedule.answers().size(), static_cast<uint64_t>(accumulates)));
    schedule.prefetch_ahead(position);
    add_step(schedule.steps()[position], position);
  }
  // What a query asks for ends the last step's key.
  for (const Target& answer : schedule.answers()) {
    key_.add(answer.is_needed() ? pair_of(number_of(answer.step) + 1, answer.slot) : 0);
  }
  marks_.push_back({static_cast<int>(key_.words().size()), static_cast<int>(sizes_.size())});
  if (!has_called_) return;
  for (Use& use : uses_) {
    if (use.version != SavedTensor::kUnchecked) use.version = use.saved->contents->version();
  }
}

// Unlike a position, this does not change with the steps that come later, so a miss blames the right node.
int Walk::number_of(int step) {
  int& number = step_numbers_[step];
  if (number < 0) number = steps_seen_++;
  return number;
}

void Walk::add_step(const Step& step, int position) {
  const TapeNode& node = *step.node;
  key_.add_address(&typeid(node));
  key_.add(pair_of(number_of(position), node.slots.size() << 2 | (step.runs ? 2U : 0U) | (step.hooks ? 1U : 0U)));
  for (const Slot& slot : node.slots) {
    key_.add(pair_of(slot.shape.size(), static_cast<uint64_t>(slot.dtype)));
    for (const int64_t size : slot.shape) sizes_.push_back(size);
  }
  if (step.hooks) add_hooks(step, true);
  if (!step.runs) return;
  key_.add(step.targets.size());
  for (const Target& target : step.targets) {
    key_.add(target.is_needed() ? pair_of(number_of(target.step) + 1, target.slot) : 0);
  }
  node.collect(step, *this);
  if (step.hooks) add_hooks(step, false);
}

void Walk::add_hooks(const Step& step, bool come_first) {
  key_.add(step.hooks->size());
  for (const std::shared_ptr<Hook>& hook : *step.hooks) {
    key_.add(pair_of(hook->slot, static_cast<uint64_t>(hook->kind)));
    has_called_ |= !come_first || hook->kind <= Hook::Kind::kPre;
  }
}

void Walk::add_tensor(const std::shared_ptr<Contents>& contents, bool requires_grad) {
  require(contents->trace == 0, "a tensor from inside compile() has no elements, so it cannot be used here");
  int number = input_count();
  // What has one holder cannot come up twice.
  if (contents.use_count() > 1) number = input_numbers_.try_emplace(contents.get(), number).first->second;
  if (number == input_count()) inputs_.emplace_back().value.emplace<Array>(contents->array);
  uses_.push_back({.input = number});
  const auto dtype = static_cast<uint64_t>(contents->array.dtype());
  key_.add(pair_of(number, dtype << 16 | static_cast<uint64_t>(requires_grad) << 8 | kTensor));
}

void Walk::add_saved_tensor(const TapeNode& node, const SavedTensor& tensor) {
  node.check(tensor, tensor.version);
  if (tensor.packed) {
    key_.add(kPacked);
    uses_.emplace_back();
    add_call();
  } else {
    add_tensor(tensor.contents, tensor.is_result || tensor.edge.node);
    uses_.back().version = tensor.version;
  }
  uses_.back().node = &node;
  uses_.back().saved = &tensor;
}

void Walk::add_value(const TapeNode& node, const Argument& value, Lifting lifting) {
  const auto* whole = std::get_if<int64_t>(&value.value);
  const auto* real = std::get_if<double>(&value.value);
  if (const auto* tensor = std::get_if<NodeRef>(&value.value)) {
    add_saved_tensor(node, node.saved.tensors[tensor->index]);
  } else if (const auto* list = std::get_if<ArgumentList>(&value.value)) {
    key_.add(pair_of(list->size(), kList));
    for (const Argument& item : *list) add_value(node, item, lifting);
  } else if (lifting == Lifting::kSizes && whole != nullptr) {
    key_.add(kSize);
    sizes_.push_back(*whole);
  } else if (lifting == Lifting::kScalars && (whole != nullptr || real != nullptr)) {
    key_.add(kScalar);
    add_scalar(whole != nullptr ? Scalar::Number(*whole) : Scalar::Number(*real));
  } else if (std::holds_alternative<None>(value.value)) {
    key_.add(0);
  } else {
    key_.add_constant(value);
  }
}

void Walk::add_saved(const TapeNode& node) {
  const SavedValues& saved = node.saved;
  key_.add(pair_of(saved.values.size(), kList));
  uint32_t bit = 1;
  for (const Argument& value : saved.values) {
    const Lifting lifting = (saved.sizes & bit) != 0     ? Lifting::kSizes
                            : (saved.scalars & bit) != 0 ? Lifting::kScalars
                                                         : Lifting::kNone;
    add_value(node, value, lifting);
    bit <<= 1;
  }
}

}  // namespace isograd::autograd
