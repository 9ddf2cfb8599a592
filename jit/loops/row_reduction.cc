#include "jit/loops/row_reduction.h"

#include <bit>

#include "ir/layout.h"
#include "ir/math/scalar.h"

namespace isograd::jit {

RowReduction::RowReduction(Machine& machine, LaneEmitter& lanes, Op combiner, DType type, int64_t length, int step,
                           Address totals)
    : m_(machine),
      lanes_(lanes),
      combiner_(combiner),
      type_(type),
      length_(length),
      step_(step),
      totals_(totals),
      is_in_registers_(step == kPartialSums && type != DType::kBool),
      registers_{.dtype = type, .count = kPartialSums} {
  if (is_one_step()) return;
  if (!is_in_registers_) {
    partials_ = machine.reserve_stack(kPartialSums * byte_size(lane_type(type)));
    begin();
    return;
  }
  for (int i = 0; i < lanes.part_count(type, kPartialSums); ++i)
    registers_.parts[i] = machine.copy(identity().parts[0]);
}

int64_t RowReduction::totals_bytes(const Machine& machine, int64_t length) {
  return length <= kSumChunk ? 0 : ceil_div(length, kSumChunk) * machine.vector_bytes();
}

Lanes RowReduction::identity() { return lanes_.constant(type_, identity_of(combiner_, type_)); }

void RowReduction::begin() {
  if (!is_in_registers_) {
    lanes_.save(partials_, kPartialSums, identity());
    return;
  }
  for (int i = 0; i < lanes_.part_count(type_, kPartialSums); ++i) m_.assign(registers_.parts[i], identity().parts[0]);
}

void RowReduction::add(Word position, int count, const Lanes& value) {
  Lanes terms = value;
  if (count % lanes_.per_vector(type_) != 0) {
    terms = lanes_.apply(Op::kSelect, type_, lanes_.leading(count, count), value, identity());
  }
  if (is_one_step()) {
    // A uniform value stands for all the row's vectors.
    for (int i = 0; i < lanes_.part_count(type_, count); ++i)
      registers_.parts[i] = terms.parts[terms.count == Lanes::kUniform ? 0 : i];
    registers_.count = count;
    return;
  }
  if (is_in_registers_) {
    const Lanes sums = lanes_.apply(combiner_, type_, registers_, terms);
    for (int i = 0; i < lanes_.part_count(type_, count); ++i) m_.assign(registers_.parts[i], sums.parts[i]);
    return;
  }
  Address partials = partials_;
  if (step_ < kPartialSums) {
    partials.index = m_.bitwise_and(position, kPartialSums - 1);
    partials.scale = byte_size(lane_type(type_));
  }
  lanes_.save(partials, count, lanes_.apply(combiner_, type_, lanes_.restore(type_, partials, count), terms));
}

Lanes RowReduction::fold_partials() {
  return lanes_.fold(combiner_, is_in_registers_ ? registers_ : lanes_.restore(type_, partials_, kPartialSums));
}

void RowReduction::close_chunk(Word end) {
  const Word closed = m_.shift_right(end, std::countr_zero(static_cast<uint64_t>(kSumChunk)));
  const Address next{m_.add(totals_.base, m_.multiply(closed, m_.vector_bytes())), totals_.offset};
  lanes_.save(next + -m_.vector_bytes(), Lanes::kUniform, fold_partials());
  begin();
}

Lanes RowReduction::finish() {
  if (is_one_step()) {
    const Lanes total = lanes_.fold(combiner_, registers_);
    return combiner_ == Op::kAdd ? lanes_.apply(combiner_, type_, total, identity()) : total;
  }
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
