#include <algorithm>
#include <mutex>
#include <set>
#include <type_traits>

#include "base/error.h"
#include "base/fork_safe.h"
#include "frontend/aten/operators.h"
#include "frontend/fx/symbolic.h"
#include "runtime/api/dlpack.h"
#include "runtime/api/graph_state.h"
#include "runtime/api/internal_types.h"
#include "runtime/api/into_outputs.h"
#include "runtime/api/loaded.h"
#include "runtime/function.h"

namespace isograd::api {

struct Results::State {
  struct Entry {
    Entry(std::string key, const HostTensor& value) : name(std::move(key)), tensor(value) {}
    explicit Entry(size_t output) : name("output.") { name += std::to_string(output); }

    std::string name;
    std::optional<HostTensor> tensor;
    DLTensor description{.device = {kDLCPU, 0}};
  };

  void add(std::string name, const HostTensor& tensor) { entries.emplace_back(std::move(name), tensor); }

  // Takes the tensors out of `outputs`.
  void add_outputs(Data& outputs) {
    for (Datum& output : outputs) {
      if (auto* items = std::get_if<Data>(&output.value)) {
        add_outputs(*items);
        continue;
      }
      Entry& entry = entries.emplace_back(entries.size());
      if (auto* tensor = std::get_if<HostTensor>(&output.value)) {
        entry.tensor.emplace(std::move(*tensor));
      } else if (!std::holds_alternative<None>(output.value)) {
        entry.tensor = as_host_tensor(output);
        require(entry.tensor.has_value(), entry.name, " is neither a tensor nor a number");
      }
    }
  }

  void describe(int device) {
    for (Entry& entry : entries) {
      if (entry.tensor) entry.description = to_dlpack(*entry.tensor, device);
    }
  }

  absl::InlinedVector<Entry, 2> entries;
};

namespace {

// One run's view of the caller.
class Caller final : public Host {
 public:
  // `loaded` may be null.
  Caller(const RunOptions& options, Loaded* loaded) : stream_(options.stream), next_key_(options.seed * kSeedSpacing) {
    if (loaded != nullptr) turn_.emplace(*loaded, options.seed);
  }

  uint64_t random_key() override { return turn_ ? turn_->random_key() : next_key_++; }
  void will_write(const std::shared_ptr<Storage>& storage) override {
    if (turn_) turn_->will_write(*storage);
  }
  void succeed() {
    if (turn_) turn_->commit();
  }
  void set_gradient(int input, const HostTensor& gradient) override { gradients_.insert_or_assign(input, gradient); }
  [[nodiscard]] std::optional<void*> stream() const override { return device_ ? std::optional(stream_) : std::nullopt; }

  Datum borrow(const Value& value) {
    return std::visit(
        [&]<typename T>(const T& content) -> Datum {
          if constexpr (std::is_same_v<T, DLTensor>) {
            return {borrow_tensor(content)};
          } else if constexpr (std::is_arithmetic_v<T>) {
            return {content};
          } else if constexpr (std::is_same_v<T, std::monostate>) {
            return {};
          } else {
            fail("it must be a tensor, a number or None");
          }
        },
        ValueReader::content(value));
  }

  HostTensor borrow_tensor(const DLTensor& given) {
    HostTensor tensor = from_dlpack(given);
    if (!tensor.storage()->on_device()) return tensor;
    const int device = given.device.device_id;
    require(device_.value_or(device) == device, "it is on device ", device, ", and another tensor is not");
    device_ = device;
    return tensor;
  }

  [[nodiscard]] int device() const { return device_.value_or(0); }
  [[nodiscard]] const std::map<int, HostTensor>& gradients() const { return gradients_; }

 private:
  // 2⁶⁴ over the golden ratio, which keeps the keys of nearby seeds far apart.
  static constexpr uint64_t kSeedSpacing = 0x9E3779B97F4A7C15;

  void* stream_;
  uint64_t next_key_;
  std::optional<Loaded::Turn> turn_;
  std::optional<int> device_;
  std::map<int, HostTensor> gradients_;
};

// Other strides would silently give as_strided other elements than the graph's author meant.
void require_annotated_strides(const CapturedNode& node, const Datum& input) {
  const auto* tensor = std::get_if<HostTensor>(&input.value);
  if (tensor == nullptr || !node.annotation || !node.annotation->strides) return;
  const std::vector<std::string>& strides = *node.annotation->strides;
  const Layout& layout = tensor->layout();
  for (size_t axis = 0; axis < std::min(strides.size(), layout.shape.size()); ++axis) {
    const int64_t wanted = evaluate_size(strides[axis], {}).value_or(layout.strides[axis]);
    require(layout.shape[axis] <= 1 || layout.strides[axis] == wanted, "its stride along dim ", axis, " is ",
            layout.strides[axis], ", but the graph uses as_strided and was traced with ", wanted);
  }
}

void require_known_operators(const CapturedGraph& graph) {
  std::set<std::string_view> seen;
  for (const CapturedNode& node : graph.nodes) {
    if (node.kind != CapturedNode::Kind::kCall || !seen.insert(node.target).second) continue;
    if (!aten::is_supported(node.target)) {
      throw isograd::Error("unsupported operator " + node.target, isograd::Error::Kind::kUnsupported)
          .at(place_of(graph, node));
    }
  }
}

}  // namespace

class Executable::State {
 public:
  State(CapturedGraph graph, const Backend& backend, std::unique_ptr<Loaded> loaded = nullptr)
      : function_(std::move(graph)), backend_(resolve(to_internal(backend))), loaded_(std::move(loaded)) {
    require_known_operators(function_.graph());
    std::map<std::string_view, int> places;
    for (const CapturedNode& node : function_.graph().nodes) {
      uses_strides_ |= node.target.find("as_strided") != std::string::npos;
      if (node.kind == CapturedNode::Kind::kCall) continue;
      int place = -1;
      Datum bound{Handle()};
      if (loaded_ && node.is_constant) {
        bound = {loaded_->tensors().at(node.target)};
      } else if (node.kind == CapturedNode::Kind::kInput) {
        place = places.try_emplace(node.target, names_.size()).first->second;
        if (place == std::ssize(names_)) names_.push_back(node.target);
      }
      parameters_.push_back({&node, place, std::move(bound)});
    }
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  [[nodiscard]] std::shared_ptr<const Results::State> run(const Value::List& inputs, const RunOptions& options) const {
    Caller caller(options, loaded_.get());
    Data data = borrow_inputs(inputs, caller);
    if (!options.outputs.empty()) borrow_outputs(options.outputs, caller, data);
    BackendChoice backend = backend_;
    backend.device = caller.device();
    Data outputs = (options.outputs.empty() ? function_ : function_into()).call(std::move(data), backend, caller);
    caller.succeed();

    auto results = std::make_shared<Results::State>();
    results->add_outputs(outputs);
    for (const auto& [input, gradient] : caller.gradients()) {
      results->add("grad." + parameters_[input].node->target, gradient);
    }
    results->describe(caller.device());
    return results;
  }

  [[nodiscard]] Loaded& loaded() const {
    require(loaded_ != nullptr, "only an executable that was loaded from an export has a state");
    return *loaded_;
  }

 private:
  // The most that a result adds to a call's values: itself, and the inputs that into_outputs() gives it.
  static constexpr size_t kValuesPerOutput = 4;

  // A node that is not a call, and which input gives its value.
  struct Parameter {
    const CapturedNode* node;
    int place;
    Datum bound;  // Where the place is -1: an export's tensor, or a stand-in for a Python object.
  };

  [[nodiscard]] Data borrow_inputs(const Value::List& inputs, Caller& caller) const {
    const CapturedGraph& graph = function_.graph();
    require(inputs.size() == names_.size(), graph.file, ": the graph takes ", names_.size(), " inputs, not ",
            inputs.size());
    Data data;
    // The function keeps its other values after its inputs, in the same vector.
    data.reserve(parameters_.size() + kValuesPerOutput * graph.results.size());
    for (const auto& [node, place, bound] : parameters_) {
      try {
        data.push_back(place < 0 ? bound : caller.borrow(inputs[place]));
        if (uses_strides_) require_annotated_strides(*node, data.back());
      } catch (const isograd::Error& problem) {
        throw problem.at(place_of(graph, *node));
      }
    }
    return data;
  }

  void borrow_outputs(const Value::List& outputs, Caller& caller, Data& data) const {
    const CapturedGraph& graph = function_.graph();
    require(outputs.size() == graph.results.size(), graph.file, ": the graph has ", graph.results.size(),
            " outputs, not ", outputs.size());
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (std::holds_alternative<None>(graph.results[i].value)) continue;
      try {
        const auto* given = std::get_if<DLTensor>(&ValueReader::content(outputs[i]));
        require(given != nullptr, "it needs a tensor to go to");
        HostTensor tensor = caller.borrow_tensor(*given);
        Data sizes(tensor.shape().size());
        for (size_t axis = 0; axis < sizes.size(); ++axis) sizes[axis].value = tensor.shape()[axis];
        Symbol type = symbol_of(to_public(tensor.dtype()));
        data.push_back({std::move(tensor)});
        data.push_back({std::move(sizes)});
        data.push_back({std::move(type)});
      } catch (const isograd::Error& problem) {
        throw problem.within(graph.file, ": output.", i);
      }
    }
  }

  [[nodiscard]] const Function& function_into() const {
    const std::scoped_lock lock(mutex_);
    if (!function_into_) function_into_.emplace(into_outputs(function_.graph()));
    return *function_into_;
  }

  Function function_;
  BackendChoice backend_;
  std::unique_ptr<Loaded> loaded_;
  std::vector<std::string> names_;
  std::vector<Parameter> parameters_;
  bool uses_strides_ = false;
  mutable Mutex mutex_;
  mutable std::optional<Function> function_into_;
};

size_t Results::size() const { return state_->entries.size(); }
const char* Results::name(size_t index) const { return index < size() ? state_->entries[index].name.c_str() : nullptr; }

const DLTensor* Results::tensor(size_t index) const {
  return index < size() && state_->entries[index].tensor ? &state_->entries[index].description : nullptr;
}

Result<Executable> Executable::compile(const Graph& graph, const Backend& backend) {
  if (graph.state_->first_mistake) return *graph.state_->first_mistake;
  return attempt([&] { return Executable(std::make_shared<State>(graph.state_->graph, backend)); });
}

Result<Executable> Executable::load(const std::filesystem::path& folder, const Backend& backend) {
  return attempt([&] {
    exported::Export content = exported::read_export(folder);
    CapturedGraph graph = std::exchange(content.graph, {});
    return Executable(std::make_shared<State>(std::move(graph), backend, std::make_unique<Loaded>(std::move(content))));
  });
}

Result<Results> Executable::state() const {
  return attempt([&] {
    auto results = std::make_shared<Results::State>();
    for (const auto& [name, tensor] : state_->loaded().tensors()) results->add(name, tensor);
    results->describe(0);
    return Results(std::move(results));
  });
}

std::optional<Error> Executable::save(const std::filesystem::path& folder) const {
  const Result<bool> saved = attempt([&] {
    state_->loaded().save(folder);
    return true;
  });
  return saved ? std::nullopt : std::optional(saved.error());
}

const std::vector<std::string>& Executable::input_names() const { return state_->names(); }

Result<Results> Executable::run(const Value::List& inputs, const RunOptions& options) const {
  return attempt([&] { return Results(state_->run(inputs, options)); });
}

}  // namespace isograd::api
