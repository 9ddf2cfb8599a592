#include "autograd/compile.h"

#include <algorithm>
#include <mutex>

#include "autograd/compile/precompiled.h"
#include "autograd/tape/thread_state.h"
#include "base/error.h"
#include "base/fork_safe.h"
#include "frontend/fx/print.h"

namespace isograd::autograd {

class CompiledFunction::State {
 public:
  explicit State(Body body) : body_(std::move(body)) {}

  Tensors call(const Tensors& arguments) {
    // Inside another compiled function, it becomes a part of that.
    if (thread_state.trace != nullptr) return body_(arguments);
    const std::shared_ptr<const Entry> entry = find(arguments);
    return entry->function->call(arguments, entry->captured);
  }

  std::shared_ptr<Precompiled> latest() {
    const std::scoped_lock lock(mutex_);
    return traces_.empty() ? nullptr : traces_.front()->function;
  }

 private:
  // Between these two, it keeps as many traces as fit a budget of graph nodes.
  static constexpr size_t kFewestTraces = 64;
  static constexpr size_t kMostTraces = 512;
  static constexpr size_t kKeptNodes = size_t{1} << 16;

  struct Entry {
    std::shared_ptr<Precompiled> function;
    Tensors captured;
  };

  std::shared_ptr<const Entry> find(const Tensors& arguments) {
    const Key signature = signature_of(arguments);
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(
        traces_, [&](const auto& trace) { return trace->function->fits(signature, arguments, trace->captured); });
    if (found != traces_.end()) {
      std::rotate(traces_.begin(), found, found + 1);
    } else {
      auto entry = std::make_shared<Entry>();
      entry->function = std::make_shared<Precompiled>(body_, lineage_, arguments, entry->captured);
      traces_.insert(traces_.begin(), std::move(entry));
      forget_oldest();
    }
    return traces_.front();
  }

  void forget_oldest() {
    size_t nodes = 0;
    for (size_t i = 0; i < traces_.size(); ++i) {
      nodes += traces_[i]->function->node_count();
      if (i == kMostTraces || (i >= kFewestTraces && nodes > kKeptNodes)) traces_.resize(i);
    }
  }

  Body body_;
  std::shared_ptr<Lineage> lineage_ = std::make_shared<Lineage>();
  Mutex mutex_;
  std::vector<std::shared_ptr<const Entry>> traces_;  // The last one used comes first.
};

CompiledFunction::CompiledFunction(Body body) {
  require(body != nullptr, "there is no function to compile");
  state_ = std::make_shared<State>(std::move(body));
}

Tensors CompiledFunction::operator()(const Tensors& inputs) const { return state_->call(inputs); }

std::string CompiledFunction::forward_graph() const {
  const std::shared_ptr<Precompiled> trace = state_->latest();
  return trace ? print_fx(trace->forward()) : "";
}

std::string CompiledFunction::backward_graph() const {
  const std::shared_ptr<Precompiled> trace = state_->latest();
  if (!trace || trace->slot_count() == 0) return "";
  return print_fx(trace->backward(std::vector<bool>(trace->slot_count(), true)).graph);
}

}  // namespace isograd::autograd
