#include "jit/loops/indexed.h"

namespace isograd::jit {

IndexedEmitter::IndexedEmitter(Machine& machine, LaneEmitter& lanes)
    : m_(machine),
      lanes_(lanes),
      indices_(machine.reserve_stack(kMostParts * machine.vector_bytes())),
      values_(machine.reserve_stack(kMostParts * machine.vector_bytes())) {}

Address IndexedEmitter::at_index(const Access& access, Address first, Word index) {
  const int64_t step = access.indexed_stride * byte_size(access.dtype);
  if (first.index.id != kNoRegister) {
    first.base = m_.add(first.base, m_.multiply(index, step));
    return first;
  }
  if (step == 1 || step == 2 || step == 4 || step == 8)
    return {first.base, first.offset, index, static_cast<int>(step)};
  return {first.base, first.offset, m_.multiply(index, step)};
}

// Frees the address's index register for each lane's own.
Address IndexedEmitter::without_index(Address first) {
  if (first.index.id == kNoRegister) return first;
  return {m_.add(first.base, first.scale == 1 ? first.index : m_.multiply(first.index, first.scale)), first.offset};
}

Lanes IndexedEmitter::gather(const Access& access, Address first, const Lanes& index, int count) {
  const DType type = access.dtype;
  const int64_t stride = access.strides.back();
  const Lanes clamped =
      lanes_.apply(Op::kMin, DType::kI64, lanes_.apply(Op::kMax, DType::kI64, index, lanes_.constant(DType::kI64, 0)),
                   lanes_.constant(DType::kI64, access.indexed_size - 1));
  const Lanes is_valid = lanes_.apply(Op::kEq, DType::kBool, index, clamped);
  lanes_.save(indices_, index.count, clamped);
  if (index.count != Lanes::kUniform) first = without_index(first);
  const Lanes found = index.count == Lanes::kUniform
                          ? lanes_.load(type, at_index(access, first, saved_index(0)), stride, count)
                          : lanes_.load_each(type, count, [&](int lane) {
                              return at_index(access, first + lane * stride * byte_size(type), saved_index(lane));
                            });
  return lanes_.apply(Op::kSelect, type, is_valid, found, lanes_.constant(type, 0));
}

void IndexedEmitter::update(const Access& access, Address first, Word index, int count, Op combiner,
                            const Lanes& value) {
  m_.when(index, Condition::kUnsignedLess, access.indexed_size, [&] {
    const DType type = access.dtype;
    const Address to = at_index(access, first, index);
    Lanes result = value;
    if (combiner != Op::kCopy) {
      result = lanes_.apply(combiner, type, lanes_.load(type, to, access.strides.back(), count), value);
      result = lanes_.apply(Op::kQuiet, type, result);
    }
    lanes_.store(to, access.strides.back(), count, result);
  });
}

void IndexedEmitter::scatter(const Access& access, Address first, const Lanes& index, int count, Op combiner,
                             const Lanes& value) {
  const int64_t stride = access.strides.back();
  if (index.count == Lanes::kUniform && stride != 0) {
    lanes_.save(indices_, Lanes::kUniform, index);
    update(access, first, saved_index(0), count, combiner, value);
    return;
  }
  first = without_index(first);
  lanes_.save(indices_, count, index);
  lanes_.save(values_, count, value);
  for (int64_t lane = 0; lane < count; ++lane) {
    const Lanes one = lanes_.restore_one(access.dtype, values_ + lane * byte_size(lane_type(access.dtype)));
    update(access, first + lane * stride * byte_size(access.dtype), saved_index(static_cast<int>(lane)), 1, combiner,
           one);
  }
}

}  // namespace isograd::jit
