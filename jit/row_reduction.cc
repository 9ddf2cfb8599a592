#include "jit/row_reduction.h"

#include <bit>

#include "ir/layout.h"
#include "ir/math/scalar.h"

namespace isograd::jit {

RowReduction::RowReduction(Machine& machine, LaneEmitter& lanes, Op combiner, DType type, int64_t length,
                           Address totals)
    : m_(machine),
      lanes_(lanes),
      combiner_(combiner),
      type_(type),
      length_(length),
      totals_(totals),
      partials_(machine.reserve_stack(kPartialSums * byte_size(lane_type(type)))) {}

int64_t RowReduction::totals_bytes(const Machine& machine, int64_t length) {
  return length <= kSumChunk ? 0 : ceil_div(length, kSumChunk) * machine.vector_bytes();
}

void RowReduction::begin() {
  lanes_.save(partials_, kPartialSums, lanes_.constant(type_, identity_of(combiner_, type_)));
}

void RowReduction::add(Word position, int count, int step, const Lanes& value) {
  Lanes terms = value;
  if (count % lanes_.per_vector(type_) != 0) {
    const Lanes identity = lanes_.constant(type_, identity_of(combiner_, type_));
    terms = lanes_.apply(Op::kSelect, type_, lanes_.leading(count, count), value, identity);
  }
  Address partials = partials_;
  if (step < kPartialSums) {
    partials.index = m_.bitwise_and(position, kPartialSums - 1);
    partials.scale = byte_size(lane_type(type_));
  }
  lanes_.save(partials, count, lanes_.apply(combiner_, type_, lanes_.restore(type_, partials, count), terms));
}

Lanes RowReduction::fold_partials() { return lanes_.fold(combiner_, lanes_.restore(type_, partials_, kPartialSums)); }

void RowReduction::close_chunk(Word end) {
  const Word closed = m_.shift_right(end, std::countr_zero(static_cast<uint64_t>(kSumChunk)));
  const Address next{m_.add(totals_.base, m_.multiply(closed, m_.vector_bytes())), totals_.offset};
  lanes_.save(next + -m_.vector_bytes(), Lanes::kUniform, fold_partials());
  begin();
}

Lanes RowReduction::finish() {
  if (length_ <= kSumChunk) return fold_partials();
  const int64_t bytes = totals_bytes(m_, length_);
  if (length_ % kSumChunk != 0) lanes_.save(totals_ + (bytes - m_.vector_bytes()), Lanes::kUniform, fold_partials());
  for (int64_t gap = m_.vector_bytes(); gap < bytes; gap *= 2) {
    const Word at = m_.word(0);
    m_.repeat(at, bytes - gap, 2 * gap, [&] {
      const Address left{totals_.base, totals_.offset, at};
      const Lanes first = lanes_.restore(type_, left, Lanes::kUniform);
      lanes_.save(left, Lanes::kUniform,
                  lanes_.apply(combiner_, type_, first, lanes_.restore(type_, left + gap, Lanes::kUniform)));
    });
  }
  return lanes_.restore(type_, totals_, Lanes::kUniform);
}

}  // namespace isograd::jit
