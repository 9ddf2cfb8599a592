#include "autograd/tape/recorder.h"

#include <array>

#include "autograd/tape/traversal.h"
#include "autograd/tape/walk.h"
#include "base/fork_safe.h"

namespace isograd::autograd {
namespace {

// By Hook::Kind.
constexpr std::array kHookTypes = {"tensor_pre_hook", "retains_grad_hook", "pre_hook", "post_acc_grad_hook",
                                   "post_hook"};

std::string numbered(const char* list, size_t index) { return std::string(list) + "." + std::to_string(index); }

Argument write_hook_call(GraphWriter& writer, ArgumentList args, const char* type) {
  return writer.call("call_hook", utility_target("call_hook"), std::move(args), {{"hook_type", {std::string(type)}}});
}

}  // namespace

Recorder::Recorder(const Walk& walk, const std::vector<bool>& is_dynamic) : walk_(walk), writer_("CompiledAutograd") {
  for (int i = 0; i < walk.input_count(); ++i) writer_.input("getitem", numbered("inputs", i));
  size_t dynamic_count = 0;
  for (size_t i = 0; i < walk.sizes().size(); ++i) {
    sizes_.push_back(is_dynamic[i] ? writer_.input("getitem", numbered("sizes", dynamic_count++))
                                   : Argument{walk.sizes()[i]});
  }
  for (size_t i = 0; i < walk.scalars().size(); ++i)
    scalars_.push_back(writer_.input("getitem", numbered("scalars", i)));
  for (size_t step = 0; step < walk.schedule().steps().size(); ++step) {
    int start = walk.marks()[step].size;
    for (const Slot& slot : walk.schedule().steps()[step].node->slots) {
      slot_sizes_.push_back(std::exchange(start, start + rank_of(slot.shape)));
    }
  }
}

Recording Recorder::finish(ArgumentList answers) && {
  writer_.set_origin("");
  writer_.call("_exec_final_callbacks_stub", utility_target("_exec_final_callbacks_stub"), {});
  recording_.graph = std::move(writer_).finish(std::move(answers));
  return std::move(recording_);
}

void Recorder::begin(int position) {
  const TapeNode& node = *walk_.schedule().steps()[position].node;
  position_ = position;
  next_size_ = walk_.marks()[position].size;
  for (const Slot& slot : node.slots) next_size_ += rank_of(slot.shape);
  writer_.set_origin(node.name() + " (NodeCall " + std::to_string(position) + ")");
}

Argument Recorder::take_tensor() { return {NodeRef{walk_.uses()[next_use_++].input}}; }

Argument Recorder::take_leaf() {
  recording_.leaf_steps.emplace(walk_.uses()[next_use_].input, position_);
  return leaf_ = take_tensor();
}

Argument Recorder::take_packed() {
  const Argument hook = add_call(HostCall::Kind::kUnpack, next_use_++);
  recording_.handles.push_back(recording_.handles.back());
  const Argument packed = writer_.opaque("packed_data[" + std::to_string(packed_count_++) + "]");
  return write_hook_call(writer_, {hook, packed}, "unpack_hook");
}

Argument Recorder::take_value(const TapeNode& node, const Argument& value, bool is_size, bool is_scalar) {
  if (const auto* tensor = std::get_if<NodeRef>(&value.value)) {
    return node.saved.tensors[tensor->index].packed ? take_packed() : take_tensor();
  }
  if (const auto* list = std::get_if<ArgumentList>(&value.value)) {
    ArgumentList items;
    items.reserve(list->size());
    for (const Argument& item : *list) items.push_back(take_value(node, item, is_size, is_scalar));
    return {std::move(items)};
  }
  const bool is_whole = std::holds_alternative<int64_t>(value.value);
  if (is_size) return is_whole ? sizes_[next_size_++] : value;
  return is_scalar && (is_whole || std::holds_alternative<double>(value.value)) ? take_scalar() : value;
}

ArgumentList Recorder::take_saved(const TapeNode& node) {
  ArgumentList values;
  values.reserve(node.saved.values.size());
  uint32_t bit = 1;
  for (const Argument& value : node.saved.values) {
    values.push_back(take_value(node, value, (node.saved.sizes & bit) != 0, (node.saved.scalars & bit) != 0));
    bit <<= 1;
  }
  return values;
}

Argument Recorder::add_call(HostCall::Kind kind, int index) {
  const int number = static_cast<int>(recording_.calls.size());
  recording_.calls.push_back({kind, position_, index, next_use_});
  recording_.handles.push_back(number);
  return writer_.opaque("hooks[" + std::to_string(number) + "]");
}

Argument Recorder::metadata(int step, int slot) {
  const Step& target = walk_.schedule().steps()[step];
  const Slot& type = target.node->slots[slot];
  const auto sizes = sizes_.begin() + slot_sizes_[target.first_slot + slot];
  return metadata_of(type.dtype, {ArgumentList(sizes, sizes + rank_of(type.shape))});
}

ArgumentList Recorder::call_hook(const Step& step, int index, ArgumentList values, const ArgumentList& extra) {
  const Hook::Kind kind = (*step.hooks)[index]->kind;
  ArgumentList args = {add_call(HostCall::Kind::kHook, index)};
  args.push_back(kind <= Hook::Kind::kRetain           ? values[0]
                 : kind == Hook::Kind::kPostAccumulate ? leaf_
                                                       : Argument{values});
  if (kind == Hook::Kind::kPost) args.push_back({extra});
  const Argument result = write_hook_call(writer_, std::move(args), kHookTypes[static_cast<size_t>(kind)]);
  if (kind == Hook::Kind::kRetain) return values;
  if (kind == Hook::Kind::kTensor) return {result};
  for (int64_t i = 0; i < std::ssize(values); ++i) values[i] = writer_.item(result, i);
  return values;
}

ArgumentList Recorder::run_node(const Step& step, ArgumentList grads) {
  const Argument list = step.node->record(step, *this, std::move(grads));
  ArgumentList results(step.targets.size());
  if (results.empty()) return results;
  ArgumentList types;
  types.reserve(results.size());
  for (const Target& target : step.targets) {
    types.push_back(target.is_needed() ? metadata(target.step, target.slot) : Argument());
  }
  const Argument valid =
      writer_.call("validate_outputs", engine_target("ops_validate_outputs"), {list, {std::move(types)}});
  for (int64_t edge = 0; edge < std::ssize(results); ++edge) {
    if (step.targets[edge].is_needed()) results[edge] = writer_.item(valid, edge);
  }
  return results;
}

// Whether a gradient is None may show only as the graph runs, so this is not a plain add.
void Recorder::add(Argument& total, Argument more) {
  total = is_none(total) ? std::move(more) : writer_.call("add", "isograd_add_gradients", {total, more});
}

Recording record(const Walk& walk, const std::vector<bool>& is_dynamic) {
  Recorder recorder(walk, is_dynamic);
  ArgumentList answers = Traversal(walk.schedule(), recorder).run();
  return std::move(recorder).finish(std::move(answers));
}

Argument metadata_of(isograd::DType dtype, Argument sizes) {
  ArgumentList options(4);
  options[2].value = Device{"cpu"};
  options[3].value = symbol_of(dtype);
  ArgumentList metadata(2);
  metadata[0].value = std::move(options);
  metadata[1] = std::move(sizes);
  return {std::move(metadata)};
}

bool is_host_call(const CapturedNode& node) {
  const std::string& hook = made_once([] { return utility_target("call_hook"); });
  const std::string& backward = made_once([] { return utility_target("call_backward"); });
  return node.target == hook || node.target == backward;
}

}  // namespace isograd::autograd
