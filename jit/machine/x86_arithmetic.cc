// The elementwise ops, where x86's own differ from the arithmetic or are missing.
#include <cmath>

#include "base/error.h"
#include "ir/math/scalar.h"
#include "jit/machine/x86_machine.h"

namespace isograd::jit::x86 {
namespace {

constexpr DType kI64 = DType::kI64;
constexpr Bits kLowHalf = 0xffffffff;

// Predicates of vcmpps.
constexpr int kEqual = 0;
constexpr int kUnordered = 3;
constexpr int kNotEqual = 4;
constexpr int kLess = 17;
constexpr int kLessOrEqual = 18;
constexpr int kGreaterOrEqual = 29;
constexpr int kGreater = 30;

Id by_width(DType type, Id narrow, Id wide) { return byte_size(type) == 4 ? narrow : wide; }
Bits sign_bit(DType type) { return Bits{1} << (8 * byte_size(type) - 1); }

}  // namespace

Vector X86Machine::real(DType type, double value) { return constant(type, from_double(type, value)); }

Vector X86Machine::compare(DType type, uint32_t opcode, std::initializer_list<Field> sources) {
  if (!is_avx512()) return to_vector(opcode, sources);
  const Field bits = to_mask(opcode, sources);
  const Vector mask = to_vector(by_width(type, Id::kIdVpmovm2d, Id::kIdVpmovm2q), {bits});
  masks_[mask.id] = {bits, type};
  return mask;
}

Vector X86Machine::logical(uint32_t opcode, uint32_t mask_opcode, Vector a, Vector b) {
  const auto left = masks_.find(a.id);
  const auto right = masks_.find(b.id);
  if (left == masks_.end() || right == masks_.end() || byte_size(left->second.type) != byte_size(right->second.type)) {
    return commutative(opcode, a, b);
  }
  return compare(left->second.type, mask_opcode, {left->second.bits, right->second.bits});
}

Vector X86Machine::complement(Vector a) {
  const auto known = masks_.find(a.id);
  if (known == masks_.end()) return binary(Id::kIdVxorps, a, constant(kI64, ~Bits{0}));
  const auto [bits, type] = known->second;
  return compare(type, by_width(type, Id::kIdKnotw, Id::kIdKnotb), {bits});
}

Vector X86Machine::compare_floats(DType type, int predicate, Vector a, Vector b) {
  if (known_bits(type, a)) {
    std::swap(a, b);
    predicate = predicate == kLess ? kGreater : predicate == kLessOrEqual ? kGreaterOrEqual : predicate;
  }
  return compare(type, by_width(type, Id::kIdVcmpps, Id::kIdVcmppd), {reg(a), reg_or_memory(b), immediate(predicate)});
}

Vector X86Machine::select(DType type, Vector mask, Vector if_true, Vector if_false) {
  if (is_avx512()) {
    const auto known = masks_.find(mask.id);
    const Field bits = known != masks_.end() ? known->second.bits
                                             : to_mask(by_width(type, Id::kIdVpmovd2m, Id::kIdVpmovq2m), {reg(mask)});
    return to_vector(by_width(type, Id::kIdVblendmps, Id::kIdVblendmpd), {reg(if_false), reg_or_memory(if_true), bits});
  }
  if (known_bits(type, if_false) == 0) return commutative(Id::kIdVandps, mask, if_true);
  if (known_bits(type, if_true) == 0) return binary(Id::kIdVandnps, mask, if_false);
  return to_vector(Id::kIdVblendvps, {reg(if_false), reg_or_memory(if_true), reg(mask)});
}

void X86Machine::accumulate_product(DType type, Vector total, Vector a, Vector b) {
  perform(by_width(type, Id::kIdVfmadd231ps, Id::kIdVfmadd231pd), {reg(total), reg(a), reg_or_memory(b)},
          Instruction::Effect::kChanges);
}

void X86Machine::accumulate_multiple(DType type, Vector total, Vector a, Address b) {
  if (is_avx512()) {
    perform(kAddMultiple, {reg(total), reg(a), memory(b, byte_size(type))}, Instruction::Effect::kChanges);
  } else {
    Machine::accumulate_multiple(type, total, a, b);
  }
}

// `responses` has a digit for each class of value, from the lowest: both kinds of NaN, zero, and the rest. A 0 gives
// the canonical NaN, a 1 the value itself, and an 8 gives +0.
Vector X86Machine::fix_up(DType type, Vector value, Bits responses) {
  const Vector result = copy(constant(type, canonical_nan(type)));
  perform(by_width(type, Id::kIdVfixupimmps, Id::kIdVfixupimmpd),
          {reg(result), reg(value), reg_or_memory(constant(type, responses)), immediate(0)},
          Instruction::Effect::kChanges);
  return result;
}

Vector X86Machine::settle(DType type, Vector total) {
  return is_avx512() ? fix_up(type, total, 0x11111800) : Machine::settle(type, total);
}

Vector X86Machine::apply(Op op, DType type, Vector a, Vector b, Vector c) {
  if (op == Op::kSelect || op == Op::kSelectRare) return select(type, a, b, c);
  if (op == Op::kAnd) return logical(Id::kIdVandps, Id::kIdKandw, a, b);
  if (op == Op::kOr) return logical(Id::kIdVorps, Id::kIdKorw, a, b);
  if (op == Op::kXor) return logical(Id::kIdVxorps, Id::kIdKxorw, a, b);
  if (op == Op::kNot) return complement(a);
  return is_float(type) ? apply_float(op, type, a, b, c) : apply_integer(op, type, a, b);
}

Vector X86Machine::apply_float(Op op, DType type, Vector a, Vector b, Vector c) {
  const auto rounded = [&](int mode) {
    constexpr int kNoException = 8;
    const Id opcode = is_avx512() ? by_width(type, Id::kIdVrndscaleps, Id::kIdVrndscalepd)
                                  : by_width(type, Id::kIdVroundps, Id::kIdVroundpd);
    return to_vector(opcode, {reg_or_memory(a), immediate(mode | kNoException)});
  };
  switch (op) {
    case Op::kQuiet:
      if (is_avx512()) return fix_up(type, a, 0x11111100);
      return select(type, compare_floats(type, kUnordered, a, a), constant(type, canonical_nan(type)), a);
    case Op::kNeg: return apply(Op::kXor, type, a, constant(type, sign_bit(type)));
    case Op::kAbs: return apply(Op::kAnd, type, a, constant(type, sign_bit(type) - 1));
    case Op::kSqrt: return to_vector(by_width(type, Id::kIdVsqrtps, Id::kIdVsqrtpd), {reg_or_memory(a)});
    case Op::kRound: return rounded(0);
    case Op::kFloor: return rounded(1);
    case Op::kCeil: return rounded(2);
    case Op::kTrunc: return rounded(3);
    case Op::kAdd: return commutative(by_width(type, Id::kIdVaddps, Id::kIdVaddpd), a, b);
    case Op::kSub: return binary(by_width(type, Id::kIdVsubps, Id::kIdVsubpd), a, b);
    case Op::kMul: return commutative(by_width(type, Id::kIdVmulps, Id::kIdVmulpd), a, b);
    case Op::kDiv: return binary(by_width(type, Id::kIdVdivps, Id::kIdVdivpd), a, b);
    case Op::kMin:
    case Op::kMax: return float_extreme(op, type, a, b);
    case Op::kFma:
      return to_vector(type == DType::kF32 ? kFmaF32 : kFmaF64, {reg_or_memory(a), reg_or_memory(b), reg_or_memory(c)});
    case Op::kEq: return compare_floats(type, kEqual, a, b);
    case Op::kNe: return compare_floats(type, kNotEqual, a, b);
    case Op::kLt: return compare_floats(type, kLess, a, b);
    case Op::kLe: return compare_floats(type, kLessOrEqual, a, b);
    default: fail_internally("no ", op, " on ", type, " lanes");
  }
}

// x86 gives the second operand where either is NaN or both are zero.
Vector X86Machine::float_extreme(Op op, DType type, Vector a, Vector b) {
  const Id opcode =
      op == Op::kMin ? by_width(type, Id::kIdVminps, Id::kIdVminpd) : by_width(type, Id::kIdVmaxps, Id::kIdVmaxpd);
  if (known_bits(type, b)) std::swap(a, b);
  if (const std::optional<Bits> bound = known_bits(type, a)) {
    if (std::fabs(to_double(type, *bound)) > 0) return binary(opcode, a, b);
    if (*bound == 0 && op == Op::kMax) return apply(Op::kAdd, type, binary(opcode, a, b), a);
  }
  if (op == Op::kMax && is_avx512()) {
    // This orders the zeros, but passes over a NaN.
    constexpr int kLargerWithItsSign = 0b01'01;
    const Vector larger = to_vector(by_width(type, Id::kIdVrangeps, Id::kIdVrangepd),
                                    {reg(a), reg_or_memory(b), immediate(kLargerWithItsSign)});
    return select(type, compare_floats(type, kUnordered, a, b), constant(type, canonical_nan(type)), larger);
  }
  const Vector one_way = binary(opcode, a, b);
  const Vector other_way = binary(opcode, b, a);
  if (op == Op::kMin) return apply(Op::kOr, type, one_way, other_way);
  const Vector both = apply(Op::kAnd, type, one_way, other_way);
  return apply(Op::kOr, type, both, compare_floats(type, kUnordered, a, b));
}

Vector X86Machine::apply_integer(Op op, DType type, Vector a, Vector b) {
  const bool is_emulated = type == kI64 && !is_avx512();
  const Vector zero = constant(type, 0);
  switch (op) {
    case Op::kNeg: return apply(Op::kSub, type, zero, a);
    case Op::kAbs: return apply(Op::kMax, type, a, apply(Op::kNeg, type, a));
    case Op::kAdd: return commutative(by_width(type, Id::kIdVpaddd, Id::kIdVpaddq), a, b);
    case Op::kSub: return binary(by_width(type, Id::kIdVpsubd, Id::kIdVpsubq), a, b);
    case Op::kMul:
      return is_emulated ? multiply_i64(a, b) : commutative(by_width(type, Id::kIdVpmulld, Id::kIdVpmullq), a, b);
    case Op::kMulHigh: return multiply_high(type, a, b);
    case Op::kDiv: return divide(type, a, b);
    case Op::kRem: {
      const Vector rest = apply(Op::kSub, type, a, apply(Op::kMul, type, divide(type, a, b), b));
      return select(type, apply(Op::kEq, type, b, zero), zero, rest);
    }
    case Op::kMin:
      if (is_emulated) return select(type, apply(Op::kLt, type, a, b), a, b);
      return commutative(by_width(type, Id::kIdVpminsd, Id::kIdVpminsq), a, b);
    case Op::kMax:
      if (is_emulated) return select(type, apply(Op::kLt, type, a, b), b, a);
      return commutative(by_width(type, Id::kIdVpmaxsd, Id::kIdVpmaxsq), a, b);
    case Op::kShiftLeft: return binary(by_width(type, Id::kIdVpsllvd, Id::kIdVpsllvq), a, b);
    case Op::kShiftRightLogical: return binary(by_width(type, Id::kIdVpsrlvd, Id::kIdVpsrlvq), a, b);
    case Op::kShiftRight: {
      if (!is_emulated) return binary(by_width(type, Id::kIdVpsravd, Id::kIdVpsravq), a, b);
      const Vector sign = apply(Op::kLt, type, a, zero);
      return apply(Op::kXor, type, apply(Op::kShiftRightLogical, type, apply(Op::kXor, type, a, sign), b), sign);
    }
    case Op::kEq: return compare(type, by_width(type, Id::kIdVpcmpeqd, Id::kIdVpcmpeqq), {reg(a), reg_or_memory(b)});
    case Op::kLt: return compare(type, by_width(type, Id::kIdVpcmpgtd, Id::kIdVpcmpgtq), {reg(b), reg_or_memory(a)});
    case Op::kNe: return apply(Op::kNot, type, apply(Op::kEq, type, a, b));
    case Op::kLe: return apply(Op::kNot, type, apply(Op::kLt, type, b, a));
    default: fail_internally("no ", op, " on ", type, " lanes");
  }
}

Vector X86Machine::shift_i64(Op op, Vector a, int count) {
  return to_vector(op == Op::kShiftLeft ? Id::kIdVpsllq : Id::kIdVpsrlq, {reg(a), immediate(count)});
}

// vpmuludq multiplies the low halves of i64 lanes.
Vector X86Machine::multiply_i64(Vector a, Vector b) {
  const Vector left = binary(Id::kIdVpmuludq, shift_i64(Op::kShiftRightLogical, a, 32), b);
  const Vector right = binary(Id::kIdVpmuludq, shift_i64(Op::kShiftRightLogical, b, 32), a);
  const Vector middle = shift_i64(Op::kShiftLeft, apply(Op::kAdd, kI64, left, right), 32);
  return apply(Op::kAdd, kI64, binary(Id::kIdVpmuludq, a, b), middle);
}

Vector X86Machine::multiply_high(DType type, Vector a, Vector b) {
  const auto high = [&](Vector x) { return shift_i64(Op::kShiftRightLogical, x, 32); };
  const Vector a_high = high(a);
  // A constant i32 is in both halves of a word already.
  const Vector b_high = type == DType::kI32 && known_bits(type, b) ? b : high(b);
  const Vector bottom = binary(Id::kIdVpmuludq, a, b);
  const Vector top = binary(Id::kIdVpmuludq, a_high, b_high);
  if (type == DType::kI32 && is_avx512()) {
    Words uppers(vector_bytes() / 4);
    for (size_t word = 0; word < uppers.size(); ++word) uppers[word] = (word | 1) + word % 2 * uppers.size();
    return permute_pair(bottom, top, uppers);
  }
  const Vector carry = high(bottom);
  if (type == DType::kI32) return apply(Op::kOr, type, carry, apply(Op::kAnd, type, top, constant(kI64, ~kLowHalf)));
  const Vector first = apply(Op::kAdd, type, binary(Id::kIdVpmuludq, a_high, b), carry);
  const Vector first_low = apply(Op::kAnd, type, first, constant(type, kLowHalf));
  const Vector second = high(apply(Op::kAdd, type, binary(Id::kIdVpmuludq, a, b_high), first_low));
  return apply(Op::kAdd, type, apply(Op::kAdd, type, top, high(first)), second);
}

Vector X86Machine::divide(DType type, Vector a, Vector b) {
  const Vector zero = constant(type, 0);
  const Vector by_zero = apply(Op::kEq, type, b, zero);
  if (type == DType::kI32) {
    // f64 has the digits to truncate right, and the one quotient that overflows converts to what wrapping gives.
    const auto half = [&](bool upper) {
      const auto to_f64 = [&](Vector x) {
        return to_vector(Id::kIdVcvtdq2pd, {reg(upper ? upper_half(x) : x, vector_bytes() / 2)});
      };
      const Vector dividend = to_f64(a);
      const Vector quotient = binary(Id::kIdVdivpd, dividend, to_f64(b));
      return to_vector(Id::kIdVcvttpd2dq, {reg(quotient)}, vector_bytes() / 2);
    };
    const Vector lower = half(false);
    return select(type, by_zero, zero, join_halves(lower, half(true)));
  }
  // idiv traps on 0, and can on -1.
  const Vector by_minus_one = apply(Op::kEq, type, b, constant(type, ~Bits{0}));
  const Vector divisor = select(type, apply(Op::kOr, type, by_zero, by_minus_one), constant(type, 1), b);
  store(lane_buffer_, vector_bytes(), a);
  store(lane_buffer_ + vector_bytes(), vector_bytes(), divisor);
  for (int at = 0; at < vector_bytes(); at += 8) {
    const Word dividend = load_word(lane_buffer_ + at);
    store_word(lane_buffer_ + at, to_word(kDivide, {reg(dividend), memory(lane_buffer_ + vector_bytes() + at, 8)}));
  }
  const Vector negated = apply(Op::kNeg, type, a);
  return select(type, by_zero, zero, select(type, by_minus_one, negated, load(lane_buffer_, vector_bytes())));
}

}  // namespace isograd::jit::x86
