// Writes the graph of a backward pass that has been walked: (inputs, sizes, scalars, hooks, packed_data).
#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "autograd/tape/graph_writer.h"
#include "autograd/tape/schedule.h"

namespace isograd::autograd {

class Walk;

// One item of `hooks`. It says where to find the callable in any schedule that has the same key.
struct HostCall {
  enum class Kind : uint8_t { kHook, kUnpack, kBackward };

  Kind kind = Kind::kHook;
  int step = 0;
  int index = 0;      // Among the step's hooks, or for kUnpack among the walk's uses.
  int first_use = 0;  // The graph reads the uses from here to the next call's after this call.
};

struct Recording {
  CapturedGraph graph;
  std::vector<HostCall> calls;
  std::vector<int> handles;                 // For each opaque node, the call that it belongs to.
  std::unordered_map<int, int> leaf_steps;  // By the leaf's number among the inputs.
};

// Only the sizes marked in `is_dynamic` become inputs.
Recording record(const Walk& walk, const std::vector<bool>& is_dynamic);

class Recorder {
 public:
  using Grad = Argument;

  Recorder(const Walk& walk, const std::vector<bool>& is_dynamic);
  Recording finish(ArgumentList answers) &&;

  // For TapeNode::record: the counterparts of the walk's functions.
  GraphWriter& writer() { return writer_; }
  Argument take_tensor();
  Argument take_leaf();
  Argument take_scalar() { return scalars_[next_scalar_++]; }
  ArgumentList take_saved(const TapeNode& node);
  // Gives the item of `hooks` for a call that is about to be written.
  Argument add_call(HostCall::Kind kind, int index);
  [[nodiscard]] bool has_called() const { return !recording_.calls.empty(); }
  // A slot's, with its dynamic sizes.
  Argument metadata(int step, int slot);
  [[nodiscard]] int position() const { return position_; }
  // How often it has been asked about this precompiled function before.
  int count_use(int64_t function) { return function_uses_[function]++; }

  // For Traversal.
  void begin(int position);
  static void end(int /*position*/) {}
  ArgumentList call_hook(const Step& step, int index, ArgumentList values, const ArgumentList& extra);
  ArgumentList run_node(const Step& step, ArgumentList grads);
  void add(Argument& total, Argument more);

 private:
  Argument take_value(const TapeNode& node, const Argument& value, bool is_size, bool is_scalar);
  Argument take_packed();

  const Walk& walk_;
  GraphWriter writer_;
  Recording recording_;
  ArgumentList sizes_;
  ArgumentList scalars_;
  std::map<int64_t, int> function_uses_;
  Argument leaf_;  // The latest.
  int position_ = 0;
  int next_use_ = 0;
  int next_size_ = 0;
  int next_scalar_ = 0;
  int packed_count_ = 0;
  std::vector<int> slot_sizes_;  // For each slot of each step, where its sizes start.
};

// A type and a shape, in the form that `validate_outputs` takes.
Argument metadata_of(isograd::DType dtype, Argument sizes);

bool is_host_call(const CapturedNode& node);

}  // namespace isograd::autograd
