#include "runtime/specialization.h"

#include <algorithm>
#include <map>
#include <set>
#include <type_traits>

#include "base/error.h"
#include "base/limits.h"
#include "runtime/exported/generator.h"

namespace isograd {
namespace {

// A Function copies a result that is annotated "cpu" back from a device. But in a file, that word only says where
// PyTorch traced the graph.
CapturedGraph on_any_device(CapturedGraph graph) {
  for (CapturedNode& node : graph.nodes) {
    if (node.annotation && node.annotation->device == "cpu") node.annotation->device.clear();
  }
  return graph;
}

// Storages of the right sizes, at distinct addresses that nothing may read.
Storages placeholders(const std::vector<StorageSpec>& specs) {
  Storages storages;
  storages.reserve(specs.size());
  int64_t address = Storage::kAlignment;
  for (const StorageSpec& spec : specs) {
    const int64_t bytes = checked_mul(spec.count, byte_size(spec.dtype));
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only compared, to find overlaps.
    storages.push_back(std::make_shared<Storage>(reinterpret_cast<std::byte*>(address), bytes, nullptr));
    address = checked_add(address, checked_mul(bytes / Storage::kAlignment + 1, Storage::kAlignment));
  }
  return storages;
}

void flatten(const Data& values, std::vector<const Datum*>& flat) {
  for (const Datum& value : values) {
    const auto* items = std::get_if<Data>(&value.value);
    items != nullptr ? flatten(*items, flat) : flat.push_back(&value);
  }
}

HostTensor after_draws(const HostTensor& state, size_t keys) {
  exported::Generator generator(state);
  for (size_t i = 0; i < keys; ++i) generator.next_key();
  HostTensor later = HostTensor::allocate(state.dtype(), state.shape());
  generator.store(later);
  return later;
}

}  // namespace

// The Host of one call. It leaves memory and the stream to the tool's own.
class Specialization::Caller final : public Host {
 public:
  Caller(const std::vector<uint64_t>& random_keys, Host& tool) : random_keys_(random_keys), tool_(tool) {}

  uint64_t random_key() override {
    const size_t number = drawn_++;
    return number < random_keys_.size() ? random_keys_[number] : number;
  }
  void set_gradient(int input, const HostTensor& gradient) override { gradients_.emplace_back(input, gradient); }
  [[nodiscard]] std::optional<void*> stream() const override { return tool_.stream(); }
  std::shared_ptr<Storage> allocate(int64_t bytes) override { return tool_.allocate(bytes); }
  void will_run(const Executable& program) override { tool_.will_run(program); }
  void will_write(const std::shared_ptr<Storage>& storage) override {
    written_.push_back(storage.get());
    tool_.will_write(storage);
  }

  // Each with its input's number, in the order that they came.
  [[nodiscard]] std::span<const std::pair<int, HostTensor>> gradients() const { return gradients_; }
  [[nodiscard]] std::span<const Storage* const> written() const { return written_; }
  [[nodiscard]] size_t drawn() const { return drawn_; }

 private:
  const std::vector<uint64_t>& random_keys_;
  Host& tool_;
  size_t drawn_ = 0;
  std::vector<std::pair<int, HostTensor>> gradients_;
  absl::InlinedVector<const Storage*, 8> written_;
};

Specialization::Specialization(CapturedGraph graph, Signature signature, const BackendChoice& backend,
                               CompileHook compiler, std::optional<HostTensor> generator)
    : function_(on_any_device(std::move(graph)), {}, std::move(compiler)),
      signature_(std::move(signature)),
      backend_(resolve(backend)),
      generator_(std::move(generator)) {
  for (const CapturedNode& node : function_.graph().nodes) {
    if (node.kind == CapturedNode::Kind::kOpaque) parameters_.push_back({&node, nullptr});
    if (node.kind != CapturedNode::Kind::kInput) continue;
    const auto found = signature_.inputs.find(node.target);
    if (found == signature_.inputs.end()) {
      throw Error(cat("the input '", node.target, "' is missing")).at(place_of(function_.graph(), node));
    }
    parameters_.push_back({&node, &found->second});
  }
}

bool Specialization::prepare(Host& host) {
  return function_.prepare(arguments(placeholders(signature_.storages)), backend_, host);
}

void Specialization::call(const Storages& inputs, Host& host, std::vector<NamedTensor>* results) {
  Caller caller(signature_.random_keys, host);
  const Data outputs = function_.call(arguments(inputs), backend_, caller);
  if (results != nullptr) name_results(outputs, inputs, caller, *results);
}

Data Specialization::arguments(const Storages& inputs) const {
  require(inputs.size() == signature_.storages.size(), "the call takes ", signature_.storages.size(), " storages, not ",
          inputs.size());
  const auto datum = [&]<typename T>(const T& content) -> Datum {
    if constexpr (std::is_same_v<T, TensorSpec>) {
      return {HostTensor(signature_.storages[content.storage].dtype, content.layout, inputs[content.storage])};
    } else {
      return {content};
    }
  };
  Data values;
  values.reserve(parameters_.size());
  for (const auto& [node, value] : parameters_)
    values.push_back(value != nullptr ? std::visit(datum, *value) : Datum{Handle()});
  return values;
}

void Specialization::name_results(const Data& outputs, const Storages& inputs, const Caller& caller,
                                  std::vector<NamedTensor>& results) const {
  const auto add = [&](std::string key, const HostTensor& tensor) {
    // An expanded result takes no memory, yet its reader goes through every element.
    require_memory(checked_mul(tensor.count(), byte_size(tensor.dtype())), key);
    results.push_back({std::move(key), tensor});
  };
  std::vector<const Datum*> flat;
  flatten(outputs, flat);
  for (size_t i = 0; i < flat.size(); ++i) {
    if (std::holds_alternative<None>(flat[i]->value)) continue;
    const std::optional<HostTensor> tensor = as_host_tensor(*flat[i]);
    if (!tensor)
      fail(function_.graph().file, ":", function_.graph().results_line, ": output.", i,
           " is neither a tensor nor a number");
    add(cat("output.", i), *tensor);
  }

  const std::set<const Storage*> written(caller.written().begin(), caller.written().end());
  // Several nodes may read one key.
  std::map<std::string_view, const HostTensor*> gradients;
  for (const auto& [input, gradient] : caller.gradients()) gradients[parameters_[input].node->target] = &gradient;
  std::set<std::string_view> seen;
  const Data values = arguments(inputs);
  for (size_t i = 0; i < values.size(); ++i) {
    const std::string& key = parameters_[i].node->target;
    const auto* tensor = std::get_if<HostTensor>(&values[i].value);
    if (tensor == nullptr || !seen.insert(key).second) continue;
    if (written.contains(tensor->storage().get())) add("mutated." + key, *tensor);
    if (const auto gradient = gradients.find(key); gradient != gradients.end()) add("grad." + key, *gradient->second);
  }
  if (generator_ && caller.drawn() > 0)
    add(cat("mutated.", exported::kGeneratorKey), after_draws(*generator_, caller.drawn()));
}

Lowered export_call(const CapturedGraph& graph, const Signature& signature, const std::function<Storages()>& inputs) {
  std::optional<Storages> made;
  return lower(graph, signature,
               [&](const Graph& question) { return answer(question, made ? *made : made.emplace(inputs())); });
}

}  // namespace isograd
