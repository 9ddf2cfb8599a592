#include "ir/aten/lower.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include "ir/aten/annotations.h"
#include "ir/aten/dispatch.h"
#include "ir/error.h"
#include "ir/limits.h"
#include "ir/math/float_environment.h"

namespace isograd {
namespace aten {
namespace {

class Lowering final : public Context {
 public:
  Lowering(const CapturedGraph& captured, const Signature& signature) : captured_(captured), signature_(signature) {}

  Lowered run() {
    add_storages();
    survey_annotations();
    for (const CapturedNode& node : captured_.nodes) {
      try {
        values_.push_back(lower_node(node));
      } catch (const Error& error) {
        fail(describe_problem(captured_, node, error.what()));
      }
    }
    try {
      add_results();
    } catch (const Error& error) {
      fail(captured_.file, ":", captured_.results_line, ": return: ", error.what());
    }
    add_writes();
    return {builder_.finish(), std::move(results_)};
  }

  Builder& builder() override { return builder_; }

  Object call(const std::string& target, const List& args, const Keywords& kwargs) override {
    return dispatcher_.call(target, args, kwargs, *this);
  }

  void check(Value failed, Value witness, const std::string& problem) override {
    // The first "{}" must be the problem's, whatever the file or the node is called.
    const CapturedNode& node = captured_.nodes[values_.size()];
    const size_t start =
        describe_problem(captured_, {.name = node.name, .target = node.target, .line = node.line}, "").size();
    const std::string whole = describe_problem(captured_, node, problem);
    std::string place = whole.substr(0, start);
    for (size_t at = place.find("{}"); at != std::string::npos; at = place.find("{}", at)) place.insert(at + 1, " ");
    builder_.check(failed, witness, place + whole.substr(start));
  }

  Object& gradient_of(const Tensor& leaf) override {
    const std::optional<int> node = leaf.input_node();
    if (!node) fail("only an input of the graph can receive a gradient");
    return gradients_[captured_.nodes[*node].target];
  }

  [[nodiscard]] const Annotation* annotation_of(int64_t result) const override {
    const auto found = item_annotations_.find({std::ssize(values_), result});
    return found == item_annotations_.end() ? nullptr : found->second;
  }

 private:
  void add_storages() {
    std::vector<std::string> names(signature_.storages.size());
    for (const auto& [key, input] : signature_.inputs) {
      const auto* spec = std::get_if<TensorSpec>(&input);
      if (spec == nullptr) continue;
      require(spec->storage >= 0 && spec->storage < std::ssize(names), "input ", key, " has no storage");
      if (names[spec->storage].empty()) names[spec->storage] = key;
    }
    for (int i = 0; i < std::ssize(names); ++i) {
      const StorageSpec& spec = signature_.storages[i];
      const Value flat = builder_.input(names[i].empty() ? cat("storage", i) : names[i], spec.dtype, {spec.count});
      storages_.push_back(std::make_shared<Storage>(Storage{flat, Layout::row_major({spec.count}), i}));
    }
  }

  // The items of a tuple are annotated only where they are taken out of it.
  void survey_annotations() {
    for (const CapturedNode& node : captured_.nodes) {
      if (!node.annotation || node.target != "operator.getitem" || node.args.size() != 2) continue;
      const auto* tuple = std::get_if<NodeRef>(&node.args[0].value);
      const auto* index = std::get_if<int64_t>(&node.args[1].value);
      if (tuple != nullptr && index != nullptr) item_annotations_[{tuple->index, *index}] = &*node.annotation;
    }
  }

  Object lower_node(const CapturedNode& node) {
    if (node.kind == CapturedNode::Kind::kOpaque) return Opaque{node.target};
    builder_.begin_source({node.name, node.target, node.origin, node.line});
    const Object value = node.kind == CapturedNode::Kind::kInput ? lower_input(node) : lower_call(node);
    annotations_.check(node, value);
    if (const auto* tensor = value.get_if<Tensor>()) {
      require(tensor->rank() <= kMaxRank, "its rank is over the limit of ", kMaxRank);
      attribute(*tensor);
    }
    return value;
  }

  Object lower_input(const CapturedNode& node) {
    const auto found = signature_.inputs.find(node.target);
    require(found != signature_.inputs.end(), "the input '", node.target, "' is missing");
    if (const auto* integer = std::get_if<int64_t>(&found->second)) return *integer;
    if (const auto* real = std::get_if<double>(&found->second)) return *real;
    if (const auto* truth = std::get_if<bool>(&found->second)) return *truth;
    const auto& spec = std::get<TensorSpec>(found->second);
    Tensor tensor(storages_[spec.storage], spec.layout);
    tensor.set_input_node(static_cast<int>(values_.size()));
    return tensor;
  }

  Object lower_call(const CapturedNode& node) {
    List args;
    args.reserve(node.args.size());
    for (const Argument& argument : node.args) args.push_back(resolve(argument, values_));
    Keywords kwargs;
    for (const auto& [name, argument] : node.kwargs) kwargs.emplace_back(name, resolve(argument, values_));
    const Object value = call(node.target, args, kwargs);
    const auto* items = value.get_if<List>();
    if (items == nullptr) return settle(value, node.annotation ? &*node.annotation : nullptr);
    List settled;
    for (const Object& item : *items) {
      settled.push_back(settle(item, annotation_of(std::ssize(settled))));
      if (const auto* tensor = item.get_if<Tensor>()) attribute(*tensor);
    }
    return settled;
  }

  // Gives a new tensor the strides that PyTorch gave it.
  Object settle(const Object& value, const Annotation* annotation) {
    const auto* tensor = value.get_if<Tensor>();
    if (tensor == nullptr || !std::exchange(tensor->storage().provisional, false) || annotation == nullptr)
      return value;
    const std::optional<Dims> strides = annotations_.dense_strides(*annotation, tensor->shape());
    return strides && *strides != tensor->layout().strides ? Tensor::fresh(tensor->value(), *strides) : value;
  }

  // A view may be composed away, so the name goes to the node beneath it.
  void attribute(const Tensor& tensor) {
    Value value = tensor.storage().contents;
    if (value.node().op == Op::kView) value = Value(&builder_, value.node().operands[0]);
    builder_.attribute(value);
  }

  void add_results() {
    builder_.begin_source({.name = "return", .target = "return", .line = captured_.results_line});
    List returned;
    for (const Argument& result : captured_.results) {
      const Object value = resolve(result, values_);
      const auto* items = value.get_if<List>();
      for (const Object& item : items != nullptr ? *items : List(1, value)) returned.push_back(item);
    }
    for (size_t i = 0; i < returned.size(); ++i) {
      const Object& value = returned[i];
      if (const std::optional<Scalar> number = value.number()) {
        add_result(cat("output.", i), Tensor::fresh(number->to_value(builder_, number->dtype())));
      } else if (!value.is_none()) {
        add_result(cat("output.", i), value.tensor());
      }
    }
    std::set<std::string> seen;
    for (size_t i = 0; i < values_.size(); ++i) {
      const CapturedNode& node = captured_.nodes[i];
      const auto* tensor = values_[i].get_if<Tensor>();
      if (node.kind != CapturedNode::Kind::kInput || tensor == nullptr || !seen.insert(node.target).second) continue;
      if (!tensor->storage().written.empty()) add_result("mutated." + node.target, *tensor);
      const auto gradient = gradients_.find(node.target);
      if (gradient != gradients_.end() && !gradient->second.is_none()) {
        add_result("grad." + node.target, gradient->second.tensor());
      }
    }
  }

  void add_result(const std::string& key, const Tensor& tensor) {
    const Storage& storage = tensor.storage();
    if (!storage.input && !outputs_.contains(&storage)) {
      outputs_.emplace(&storage, std::pair{builder_.output(key, storage.in_memory_order()), tensor});
    }
    const int number = storage.input ? *storage.input : outputs_.at(&storage).first;
    results_.push_back({key, tensor.dtype(), storage.input.has_value(), number, tensor.layout()});
  }

  // Each window gets the storage's final contents, so the order of the writes does not matter.
  void add_writes() {
    for (int input = 0; input < std::ssize(storages_); ++input) {
      std::set<std::tuple<int64_t, Dims, Dims>> seen;
      for (const Layout& window : storages_[input]->written) {
        if (window.count() == 0 || !seen.emplace(window.offset, window.shape, window.strides).second) continue;
        builder_.write(input, window, Tensor(storages_[input], window).value());
      }
    }
  }

  const CapturedGraph& captured_;
  const Signature& signature_;
  Builder builder_;
  Dispatcher dispatcher_;
  Annotations annotations_;
  std::map<std::pair<int64_t, int64_t>, const Annotation*> item_annotations_;  // By node and index.
  std::vector<std::shared_ptr<Storage>> storages_;                             // The inputs'.
  List values_;                                                                // Of the nodes so far.
  std::map<std::string, Object> gradients_;                                    // By the input's key.
  // The output that holds a storage, and a tensor that keeps its address from being used again.
  std::unordered_map<const Storage*, std::pair<int, Tensor>> outputs_;
  std::vector<ResultSpec> results_;
};

}  // namespace
}  // namespace aten

Lowered lower(const CapturedGraph& captured, const Signature& signature) {
  const FloatEnvironment environment;  // Constants are rounded here.
  return aten::Lowering(captured, signature).run();
}

}  // namespace isograd
