// One walk over a schedule, which gives its cache key and the values that are lifted out of the key.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "autograd/tape/key.h"
#include "autograd/tape/schedule.h"
#include "runtime/datum.h"

namespace isograd::autograd {

// One mention of a tensor.
struct Use {
  int input = -1;                  // Among the graph's `inputs`; negative if it is packed.
  const TapeNode* node = nullptr;  // That saved it, if one did.
  const SavedTensor* saved = nullptr;
  int64_t version = SavedTensor::kUnchecked;  // As the walk left it.
};

// Where a step's share of the walk starts.
struct Marks {
  int word = 0;
  int size = 0;  // The sizes of its slots come first.
};

// The writes that the graph will make. They are counted at once, so that later nodes' checks see them.
class PlannedWrites {
 public:
  PlannedWrites() = default;
  PlannedWrites(const PlannedWrites&) = delete;
  PlannedWrites& operator=(const PlannedWrites&) = delete;
  // Takes back the counts of those that an exception has kept from happening.
  ~PlannedWrites();

  void add(std::shared_ptr<Contents> contents, size_t uses_before);
  // The graph has run past this many uses.
  void reach(size_t uses) { reached_ = uses; }

 private:
  std::vector<std::pair<std::shared_ptr<Contents>, size_t>> writes_;
  size_t reached_ = 0;
};

class Walk {
 public:
  // Checks every saved tensor's version, and counts the writes that the graph will make.
  Walk(const Schedule& schedule, bool accumulates);

  // For TapeNode::collect.
  Key& key() { return key_; }
  void add_tensor(const std::shared_ptr<Contents>& contents, bool requires_grad);
  void add_saved(const TapeNode& node);
  void add_scalar(Scalar::Number number) { scalars_.push_back(number); }
  void add_write(const std::shared_ptr<Contents>& contents) { writes_.add(contents, uses_.size()); }
  void add_call() { has_called_ = true; }
  // Whether code of the user's runs before this point.
  [[nodiscard]] bool has_called() const { return has_called_; }

  PlannedWrites& writes() { return writes_; }
  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] std::span<const uint64_t> key_of(int step) const {
    return std::span(key_.words()).subspan(marks_[step].word, marks_[step + 1].word - marks_[step].word);
  }
  [[nodiscard]] const std::vector<Marks>& marks() const { return marks_; }
  [[nodiscard]] const std::vector<Use>& uses() const { return uses_; }
  [[nodiscard]] const std::vector<int64_t>& sizes() const { return sizes_; }
  [[nodiscard]] const std::vector<Scalar::Number>& scalars() const { return scalars_; }
  [[nodiscard]] int input_count() const { return static_cast<int>(inputs_.size()); }
  // The graph's `inputs`, once.
  Data take_inputs() { return std::move(inputs_); }

 private:
  enum class Lifting : uint8_t { kNone, kSizes, kScalars };

  void add_step(const Step& step, int position);
  void add_hooks(const Step& step, bool come_first);
  void add_value(const TapeNode& node, const Argument& value, Lifting lifting);
  void add_saved_tensor(const TapeNode& node, const SavedTensor& tensor);
  int number_of(int step);

  const Schedule& schedule_;
  PlannedWrites writes_;
  Key key_;
  std::vector<Marks> marks_;
  std::vector<Use> uses_;
  Data inputs_;
  std::vector<int64_t> sizes_;
  std::vector<Scalar::Number> scalars_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<const Contents*, int> input_numbers_{&memory_};
  std::vector<int> step_numbers_;  // In the order that edges first mention them.
  int steps_seen_ = 0;
  bool has_called_ = false;
};

}  // namespace isograd::autograd
