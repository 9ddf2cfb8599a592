// A reduction along the axis that vectors run along, in the order of the arithmetic's `sum`.
#pragma once

#include "jit/loops/lanes.h"
#include "passes/plan.h"

namespace isograd::jit {

class RowReduction {
 public:
  // Starts a row. `step` divides kPartialSums, and `totals` needs totals_bytes() of scratch.
  RowReduction(Machine& machine, LaneEmitter& lanes, Op combiner, DType type, int64_t length, int step, Address totals);

  static int64_t totals_bytes(const Machine& machine, int64_t length);

  // Takes `count` elements from `position` on, which is a multiple of `step`.
  void add(Word position, int count, const Lanes& value);
  // Call when the elements before `end`, a multiple of kSumChunk, are in.
  void close_chunk(Word end);
  Lanes finish();

 private:
  // The terms are then the partial sums, but for the sign of a zero.
  [[nodiscard]] bool is_one_step() const { return length_ < step_; }
  Lanes identity();
  void begin();
  Lanes fold_partials();

  Machine& m_;
  LaneEmitter& lanes_;
  Op combiner_;
  DType type_;
  int64_t length_;
  int step_;
  Address totals_;
  // Where the partial sums are. A shorter step would have to index registers.
  bool is_in_registers_;
  Lanes registers_;
  Address partials_;
};

}  // namespace isograd::jit
