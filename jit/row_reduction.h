// A reduction along the axis that vectors run along, in the order of the arithmetic's `sum`.
#pragma once

#include "jit/lanes.h"
#include "passes/plan.h"

namespace isograd::jit {

class RowReduction {
 public:
  // `totals` needs totals_bytes() of scratch.
  RowReduction(Machine& machine, LaneEmitter& lanes, Op combiner, DType type, int64_t length, Address totals);

  static int64_t totals_bytes(const Machine& machine, int64_t length);

  void begin();
  // Takes `count` elements from `position` on, which is a multiple of `step`. `step` divides kPartialSums.
  void add(Word position, int count, int step, const Lanes& value);
  // Call when the elements before `end`, a multiple of kSumChunk, are in.
  void close_chunk(Word end);
  Lanes finish();

 private:
  Lanes fold_partials();

  Machine& m_;
  LaneEmitter& lanes_;
  Op combiner_;
  DType type_;
  int64_t length_;
  Address totals_;
  Address partials_;
};

}  // namespace isograd::jit
