// One trace of a compiled function, for one signature of its inputs: a forward graph, and backward graphs on demand.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "autograd/compile.h"
#include "autograd/compile/forms.h"
#include "autograd/compile/partition.h"
#include "autograd/tape/key.h"
#include "base/fork_safe.h"
#include "runtime/function.h"

namespace isograd::autograd {

// It never changes. Its inputs are the saved values and the tangents, and it gives a gradient or None for each input.
struct BackwardGraph {
  CapturedGraph graph;
  Form form;
  std::vector<int> written;            // The saved values that it writes to.
  std::unique_ptr<Function> function;  // For the eager engine: the graph between its prologue and its epilogue.
};

// What the traces of one compiled function share.
struct Lineage {
  Lineage();

  const int64_t id;  // It names their nodes.
  Forms forms;
};

class Precompiled : public std::enable_shared_from_this<Precompiled> {
 public:
  // `captured` receives the other tensors that the body uses, which are the inputs after the arguments. The caller
  // keeps them, since their histories may lead to nodes that hold this.
  Precompiled(const CompiledFunction::Body& body, std::shared_ptr<Lineage> lineage, const Tensors& arguments,
              Tensors& captured);

  // Whether the trace holds for a call whose arguments have this signature.
  [[nodiscard]] bool fits(const Key& signature, const Tensors& arguments, const Tensors& captured) const;
  Tensors call(const Tensors& arguments, const Tensors& captured);

  // The backward for the outputs that have a gradient. With a graph for each such set, an unused output costs nothing,
  // and an input that only it depends on gets no gradient.
  const BackwardGraph& backward(const std::vector<bool>& is_fed);

  [[nodiscard]] int64_t id() const { return lineage_->id; }
  [[nodiscard]] const CapturedGraph& forward() const { return forward_->graph(); }
  // Of the forward and the first backward. Its memory is roughly in proportion.
  [[nodiscard]] size_t node_count() const { return node_count_; }
  [[nodiscard]] size_t slot_count() const { return roots_.size(); }

 private:
  // An int below counts a call's values: the inputs, and then the forward graph's results.
  struct Output {
    int value = -1;
    std::optional<Layout> view;  // Of that value, from its first element.
    const char* write_problem = nullptr;
  };

  struct Root {
    int value;
    Tensor traced;
  };

  struct SavedValue {
    int value;
    bool is_written = false;  // By the backward, so it is neither packed nor checked.
  };

  void find_roots(const Tensors& primaries);
  Tensors trace_backward(const std::vector<bool>& is_fed);
  const BackwardGraph& add_backward(const std::vector<bool>& is_fed, int begin, size_t first_write,
                                    const Tensors& gradients);
  void plan_values(const Tensors& outputs, const Tensors& primaries, int boundary);
  void note_writes(size_t forward_writes);
  [[nodiscard]] Key guard_for(const Tensors& arguments, const Tensors& captured) const;
  void leave_node(Edges edges, const Tensors& values);

  std::shared_ptr<Lineage> lineage_;
  Key signature_;
  Key guard_{0};  // Of the captured tensors, and of how inputs share memory if any is written to.
  std::unique_ptr<Function> forward_;
  std::vector<Output> outputs_;
  std::vector<Root> roots_;  // For each slot of the node. One that is an input has been written to.
  std::vector<int> written_inputs_;
  bool writes_inputs_ = false;
  size_t node_count_ = 0;
  std::vector<SavedValue> saved_;

  Mutex mutex_;  // For these.
  Trace trace_;
  Partition parts_;
  std::map<std::vector<bool>, BackwardGraph> backwards_;
};

// Of a call: the grad mode, and each argument's type, layout and need of a gradient.
Key signature_of(const Tensors& arguments);

}  // namespace isograd::autograd
