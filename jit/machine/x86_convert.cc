// Conversions between lane types.
#include "jit/machine/x86_machine.h"

namespace isograd::jit::x86 {
namespace {

constexpr DType kF64 = DType::kF64;
constexpr DType kI64 = DType::kI64;

}  // namespace

// AVX2 has no instruction for it. Each half goes into the fraction of a power of two, which is then taken away. Only
// the last addition rounds.
Vector X86Machine::i64_to_f64(Vector value) {
  if (is_avx512()) return to_vector(Id::kIdVcvtqq2pd, {reg_or_memory(value)});
  const Vector low = apply(Op::kOr, kI64, apply(Op::kAnd, kI64, value, constant(kI64, 0xffffffff)), real(kF64, 0x1p52));
  const Vector high = apply(Op::kXor, kI64, shift_i64(Op::kShiftRightLogical, value, 32), real(kF64, 0x1p84 + 0x1p63));
  return apply(Op::kAdd, kF64, apply(Op::kSub, kF64, high, real(kF64, 0x1p84 + 0x1p63 + 0x1p52)), low);
}

// For AVX2. Splits the whole number into halves, which adding a large power of two moves into the lowest bits.
Vector X86Machine::f64_to_i64(Vector value) {
  const Vector whole = apply(Op::kTrunc, kF64, apply(Op::kMax, kF64, value, real(kF64, -0x1p63)));
  const Vector high = apply(Op::kFloor, kF64, apply(Op::kMul, kF64, whole, real(kF64, 0x1p-32)));
  const Vector low = apply(Op::kFma, kF64, high, real(kF64, -0x1p32), whole);
  const Vector high_bits = shift_i64(Op::kShiftLeft, apply(Op::kAdd, kF64, high, real(kF64, 0x1.8p52)), 32);
  const Vector low_bits = apply(Op::kXor, kI64, apply(Op::kAdd, kF64, low, real(kF64, 0x1p52)), real(kF64, 0x1p52));
  const Vector bits = apply(Op::kOr, kI64, high_bits, low_bits);
  return select(kI64, apply(Op::kLe, kF64, real(kF64, 0x1p63), value), constant(kI64, ~Bits{0} >> 1), bits);
}

Vector X86Machine::convert(DType from, DType to, Vector value) {
  if (from == DType::kI32) return to_vector(Id::kIdVcvtdq2ps, {reg_or_memory(value)});
  if (from == kI64) return i64_to_f64(value);
  Vector result;
  if (from == kF64 && !is_avx512()) {
    result = f64_to_i64(value);
  } else {
    // Out of range gives the lowest integer, whose complement is the highest.
    result = to_vector(from == kF64 ? Id::kIdVcvttpd2qq : Id::kIdVcvttps2dq, {reg_or_memory(value)});
    result = apply(Op::kXor, to, result, apply(Op::kLe, from, real(from, from == kF64 ? 0x1p63 : 0x1p31), value));
  }
  return select(to, apply(Op::kEq, from, value, value), result, constant(to, 0));
}

Vector X86Machine::widen(DType from, Vector value, bool upper) {
  if (const auto known = masks_.find(value.id);
      from == DType::kI32 && known != masks_.end() && byte_size(known->second.type) == 4) {
    const Field bits = known->second.bits;
    return upper ? compare(kI64, Id::kIdKshiftrw, {bits, immediate(8)}) : compare(kI64, Id::kIdKandb, {bits, bits});
  }
  const Field half = reg(upper ? upper_half(value) : value, vector_bytes() / 2);
  return to_vector(from == DType::kF32 ? Id::kIdVcvtps2pd : Id::kIdVpmovsxdq, {half});
}

Vector X86Machine::narrow(DType from, Vector lower, Vector upper) {
  const auto wide_mask = [&](Vector vector) {
    const auto known = masks_.find(vector.id);
    return known != masks_.end() && byte_size(known->second.type) == 8 ? &known->second.bits : nullptr;
  };
  if (from == kI64 && wide_mask(lower) != nullptr && wide_mask(upper) != nullptr) {
    return compare(DType::kI32, Id::kIdKunpckbw, {*wide_mask(upper), *wide_mask(lower)});
  }
  if (from == kI64 && !is_avx512()) {
    const Vector evens = to_vector(Id::kIdVshufps, {reg(lower), reg_or_memory(upper), immediate(0b10'00'10'00)});
    return to_vector(Id::kIdVpermpd, {reg(evens), immediate(0b11'01'10'00)});
  }
  const Id opcode = from == kF64 ? Id::kIdVcvtpd2ps : Id::kIdVpmovqd;
  const Vector first = to_vector(opcode, {reg(lower)}, vector_bytes() / 2);
  return join_halves(first, to_vector(opcode, {reg(upper)}, vector_bytes() / 2));
}

Vector X86Machine::from_f16(Vector bits) {
  return to_vector(Id::kIdVcvtph2ps, {reg(pack(DType::kF16, bits), vector_bytes() / 2)});
}

Vector X86Machine::to_f16(Vector value) {
  constexpr int kNearestEven = 0;
  return unpack(DType::kF16, to_vector(Id::kIdVcvtps2ph, {reg(value), immediate(kNearestEven)}, vector_bytes() / 2));
}

}  // namespace isograd::jit::x86
