#include "jit/loops/lanes.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "ir/layout.h"
#include "ir/math/scalar.h"

namespace isograd::jit {
namespace {

constexpr DType kBool = DType::kBool;
constexpr DType kI32 = DType::kI32;
constexpr DType kI64 = DType::kI64;
constexpr Bits kAllSet = 0xffffffff;

bool is_wide(DType type) { return byte_size(type) == 8; }

}  // namespace

int LaneEmitter::part_count(DType type, int count) const {
  return static_cast<int>(ceil_div(std::max(count, 1), per_vector(type)));
}

Vector LaneEmitter::part(const Lanes& value, int index) const {
  return value.parts[std::min(index, part_count(value.dtype, value.count) - 1)];
}

Vector LaneEmitter::mask(const Lanes& value, bool is_wide, int index) const {
  return is_wide ? value.wide_masks[std::min(index, part_count(kI64, value.count) - 1)] : part(value, index);
}

template <typename MakePart>
Lanes LaneEmitter::build_mask(bool is_wide, int count, MakePart make_part) {
  Lanes result{.dtype = kBool, .count = count, .is_born_wide = is_wide};
  for (int i = 0; i < part_count(is_wide ? kI64 : kI32, count); ++i) {
    (is_wide ? result.wide_masks : result.parts)[i] = make_part(i);
  }
  for (int i = 0; i < part_count(is_wide ? kI32 : kI64, count); ++i) {
    if (is_wide) {
      result.parts[i] = m_.narrow(kI64, mask(result, true, 2 * i), mask(result, true, 2 * i + 1));
    } else {
      result.wide_masks[i] = m_.widen(kI32, result.parts[i / 2], i % 2 == 1);
    }
  }
  return result;
}

template <typename MakePart>
Lanes LaneEmitter::build(DType type, int count, MakePart make_part) {
  if (type == kBool) return build_mask(false, count, make_part);
  Lanes result{.dtype = type, .count = count};
  for (int i = 0; i < part_count(type, count); ++i) result.parts[i] = make_part(i);
  return result;
}

Lanes LaneEmitter::constant(DType type, Bits bits) {
  if (type == kBool) {
    const Vector mask = m_.constant(kI32, bits != 0 ? kAllSet : 0);
    return {.dtype = kBool, .parts = {mask}, .wide_masks = {mask}};
  }
  if (is_integer(type)) bits = convert_bits(type, lane_type(type), bits);
  return {.dtype = type, .parts = {m_.constant(lane_type(type), bits)}};
}

Lanes LaneEmitter::sequence(Word first, int64_t step, int count) {
  const Vector start = m_.broadcast(first);
  if (step == 0) return {.dtype = kI64, .parts = {start}};
  return build(kI64, count, [&](int i) {
    std::vector<Bits> steps(per_vector(kI64));
    for (size_t lane = 0; lane < steps.size(); ++lane) steps[lane] = (i * steps.size() + lane) * step;
    return m_.apply(Op::kAdd, kI64, start, m_.constant(kI64, steps));
  });
}

Lanes LaneEmitter::leading(int active, int count) {
  return build(kBool, count, [&](int i) {
    std::vector<Bits> lanes(per_vector(kBool));
    std::fill_n(lanes.begin(), std::clamp(active - i * per_vector(kBool), 0, per_vector(kBool)), kAllSet);
    return m_.constant(kI32, lanes);
  });
}

Vector LaneEmitter::from_memory_form(DType type, Vector packed) {
  if (byte_size(type) >= 4) return packed;
  const Vector lanes = m_.unpack(type, packed);
  return type == kBool ? m_.apply(Op::kLt, kI32, m_.constant(kI32, 0), lanes) : lanes;
}

Lanes LaneEmitter::load(DType type, Address first, int64_t stride, int count) {
  const int size = byte_size(type);
  if (stride == 0 || count == 1) {
    return build(type, Lanes::kUniform, [&](int) { return from_memory_form(type, m_.broadcast({first, size})); });
  }
  if (shuffles(type, stride)) {
    return build(type, count, [&](int i) {
      const int done = i * per_vector(type);
      return load_shuffled(type, first + done * stride * size, static_cast<int>(stride),
                           std::min(per_vector(type), count - done));
    });
  }
  if (stride != 1) return load_each(type, count, [&](int lane) { return first + lane * stride * size; });
  return build(type, count, [&](int i) {
    const int done = i * per_vector(type);
    return from_memory_form(type,
                            m_.load(first + int64_t{done} * size, std::min(per_vector(type), count - done) * size));
  });
}

bool LaneEmitter::shuffles(DType type, int64_t stride) const {
  return stride != 0 && stride != 1 && std::abs(stride) <= per_vector(type) / 2;
}

// The last of the loaded vectors overlaps the one before it, so that nothing beyond the outermost lanes is read.
Vector LaneEmitter::load_shuffled(DType type, Address first, int stride, int count) {
  const int lowest = std::min(stride, 0) * (count - 1);
  const int span = std::abs(stride) * (count - 1) + 1;
  const int width = std::min(per_vector(type), span);
  const auto start_of = [&](int source) { return std::min(source * width, span - width); };
  std::vector<Vector> sources;
  for (int source = 0; source * width < span; ++source) {
    sources.push_back(load(type, first + int64_t{lowest + start_of(source)} * byte_size(type), 1, width).parts[0]);
  }
  std::vector<int> picks(count);
  for (int lane = 0; lane < count; ++lane) {
    const int element = lane * stride - lowest;
    picks[lane] = element / width * per_vector(type) + element - start_of(element / width);
  }
  return m_.shuffle(lane_type(type), sources, picks);
}

Lanes LaneEmitter::shuffle(std::span<const Lanes> sources, int index, std::span<const int> picks) {
  const DType type = sources[0].dtype;
  std::vector<Vector> parts(sources.size());
  for (size_t i = 0; i < parts.size(); ++i) parts[i] = part(sources[i], index);
  return build(type, static_cast<int>(picks.size()), [&](int) { return m_.shuffle(lane_type(type), parts, picks); });
}

Lanes LaneEmitter::load_each(DType type, int count, const std::function<Address(int)>& address_of) {
  return build(type, count, [&](int i) {
    const int first = i * per_vector(type);
    return from_memory_form(type, m_.load_each(std::min(per_vector(type), count - first), byte_size(type),
                                               [&](int lane) { return address_of(first + lane); }));
  });
}

void LaneEmitter::store(Address first, int64_t stride, int count, const Lanes& value) {
  const DType type = value.dtype;
  const int size = byte_size(type);
  for (int i = 0; i < part_count(type, count); ++i) {
    Vector packed = type == kBool ? m_.apply(Op::kAnd, kI32, part(value, i), m_.constant(kI32, 1)) : part(value, i);
    if (size < 4) packed = m_.pack(type, packed);
    const int done = i * per_vector(type);
    const int here = std::min(per_vector(type), count - done);
    if (stride == 1) {
      m_.store(first + int64_t{done} * size, here * size, packed);
      continue;
    }
    std::vector<Piece> pieces;
    for (int lane = done; lane < done + here; ++lane) pieces.push_back({first + lane * stride * size, size});
    m_.store(pieces, packed);
  }
}

void LaneEmitter::save(Address to, int count, const Lanes& value) {
  for (int i = 0; i < part_count(value.dtype, count); ++i) {
    m_.store(to + int64_t{i} * m_.vector_bytes(), m_.vector_bytes(), part(value, i));
  }
}

Lanes LaneEmitter::restore(DType type, Address from, int count) {
  return build(type, count, [&](int i) { return m_.load(from + int64_t{i} * m_.vector_bytes(), m_.vector_bytes()); });
}

Lanes LaneEmitter::restore_one(DType type, Address from) {
  return build(type, Lanes::kUniform, [&](int) { return m_.broadcast({from, byte_size(lane_type(type))}); });
}

Vector LaneEmitter::wrap(DType type, Vector value) {
  const int unused = 32 - 8 * byte_size(type);
  if (unused <= 0) return value;
  if (type != DType::kI8 && type != DType::kI16)
    return m_.apply(Op::kAnd, kI32, value, m_.constant(kI32, kAllSet >> unused));
  const Vector shift = m_.constant(kI32, unused);
  return m_.apply(Op::kShiftRight, kI32, m_.apply(Op::kShiftLeft, kI32, value, shift), shift);
}

Lanes LaneEmitter::apply(Op op, DType type, const Lanes& a, const Lanes& b, const Lanes& c) {
  const int count = std::max({a.count, b.count, c.count});
  if ((op == Op::kDiv || op == Op::kRem) && type == kI64) return divide_i64(op, a, b);
  if (op == Op::kCopy || (op == Op::kQuiet && !is_float(type))) return a;
  if (op == Op::kConvert) return convert(a, type);
  if (op == Op::kBitcast) return build(type, count, [&](int i) { return wrap(type, part(a, i)); });
  const bool is_select = info(op).rule == TypeRule::kSelect;
  const DType data = is_select ? type : a.dtype;
  if (data == kBool) return apply_to_bools(op, a, b, c);
  const auto make_part = [&](int i) {
    return m_.apply(op, lane_type(data), is_select ? mask(a, is_wide(data), i) : part(a, i), part(b, i), part(c, i));
  };
  if (type == kBool) return build_mask(is_wide(data), count, make_part);
  return build(type, count, [&](int i) { return is_select ? make_part(i) : wrap(type, make_part(i)); });
}

// No instruction set divides vectors of i64. Within ±2^51 an f64 has the digits to truncate right, and adding
// 1.5 * 2^52 converts in either direction.
Lanes LaneEmitter::divide_i64(Op op, const Lanes& a, const Lanes& b) {
  constexpr DType kF64 = DType::kF64;
  const int count = std::max(a.count, b.count);
  const Lanes zero = constant(kI64, 0);
  const Lanes shift = constant(kI64, from_double(kF64, 0x1.8p52));
  const Lanes real_shift = apply(Op::kBitcast, kF64, shift);
  const Lanes shifted_a = apply(Op::kAdd, kI64, a, shift);
  const Lanes shifted_b = apply(Op::kAdd, kI64, b, shift);
  const auto real = [&](const Lanes& shifted) {
    return apply(Op::kSub, kF64, apply(Op::kBitcast, kF64, shifted), real_shift);
  };
  const Lanes quotient = apply(Op::kTrunc, kF64, apply(Op::kDiv, kF64, real(shifted_a), real(shifted_b)));
  const Lanes wanted = op == Op::kDiv
                           ? quotient
                           : apply(Op::kFma, kF64, apply(Op::kNeg, kF64, quotient), real(shifted_b), real(shifted_a));
  const Lanes whole =
      apply(Op::kSub, kI64, apply(Op::kBitcast, kI64, apply(Op::kAdd, kF64, wanted, real_shift)), shift);
  // An operand out of range has changed the shift's exponent.
  const Lanes changes =
      apply(Op::kOr, kI64, apply(Op::kXor, kI64, shifted_a, shift), apply(Op::kXor, kI64, shifted_b, shift));
  const Lanes is_large = apply(Op::kNe, kBool, apply(Op::kShiftRightLogical, kI64, changes, constant(kI64, 52)), zero);
  const auto lane_by_lane = [&] {
    return build(kI64, count, [&](int i) { return m_.apply(op, kI64, part(a, i), part(b, i)); });
  };
  return select_rare(is_large, lane_by_lane, apply(Op::kSelect, kI64, apply(Op::kEq, kBool, b, zero), zero, whole),
                     count);
}

Lanes LaneEmitter::apply_to_bools(Op op, const Lanes& a, const Lanes& b, const Lanes& c) {
  if (op == Op::kEq) return apply(Op::kNot, kBool, apply(Op::kXor, kBool, a, b));
  if (op == Op::kMin || op == Op::kMax) op = op == Op::kMin ? Op::kAnd : Op::kOr;
  if (op == Op::kNe) op = Op::kXor;
  const bool wide = a.is_born_wide && (op == Op::kNot || b.is_born_wide);
  return build_mask(wide, std::max({a.count, b.count, c.count}), [&](int i) {
    return m_.apply(op, wide ? kI64 : kI32, mask(a, wide, i), mask(b, wide, i), mask(c, wide, i));
  });
}

Lanes LaneEmitter::convert(const Lanes& value, DType to) {
  const DType from = value.dtype;
  if (from == to) return value;
  if (to == kBool) return apply(Op::kNe, kBool, value, constant(from, 0));
  if (from == kBool) return apply(Op::kSelect, to, value, constant(to, from_int(to, 1)), constant(to, 0));
  if (is_half(from) || is_half(to)) return convert_half(value, to);
  if (is_float(from) == is_float(to)) return change_width(value, to);

  // Between floats and integers, go through lanes of the wider of the two.
  const bool wide = is_wide(from) || is_wide(to);
  const DType real = wide ? DType::kF64 : DType::kF32;
  const DType whole = wide ? kI64 : kI32;
  const Lanes source =
      convert(from == kI64 && to == DType::kF32 ? rounded_to_odd(value) : value, is_float(from) ? real : whole);
  const DType middle = is_float(from) ? whole : real;
  Lanes result = build(middle, value.count, [&](int i) { return m_.convert(source.dtype, middle, part(source, i)); });
  if (is_integer(to) && to != whole) {
    for (const Op bound : {Op::kMin, Op::kMax}) {
      result = apply(bound, whole, result, constant(whole, convert_bits(to, whole, identity_of(bound, to))));
    }
  }
  return convert(result, to);
}

Lanes LaneEmitter::change_width(const Lanes& value, DType to) {
  const DType from = lane_type(value.dtype);
  return build(to, value.count, [&](int i) {
    if (is_wide(to)) return m_.widen(from, part(value, i / 2), i % 2 == 1);
    return wrap(to, is_wide(from) ? m_.narrow(from, part(value, 2 * i), part(value, 2 * i + 1)) : part(value, i));
  });
}

// Beyond f64's digits, keeps the lowest bits as one sticky bit, so that going through f64 to f32 rounds only once.
Lanes LaneEmitter::rounded_to_odd(const Lanes& value) {
  const auto with = [&](Op op, const Lanes& x, Bits bits) { return apply(op, kI64, x, constant(kI64, bits)); };
  constexpr Bits kLowBits = 0x7ff;
  const Lanes sticky = with(Op::kAdd, with(Op::kAnd, value, kLowBits), kLowBits);
  const Lanes odd = with(Op::kAnd, apply(Op::kOr, kI64, value, sticky), ~kLowBits);
  const Lanes excess = with(Op::kShiftRightLogical, with(Op::kAdd, value, Bits{1} << 53), 54);
  return apply(Op::kSelect, kI64, apply(Op::kEq, kBool, excess, constant(kI64, 0)), value, odd);
}

Lanes LaneEmitter::convert_half(const Lanes& value, DType to) {
  const auto with = [&](Op op, Vector x, Bits bits) { return m_.apply(op, kI32, x, m_.constant(kI32, bits)); };
  return build(to, value.count, [&](int i) {
    const Vector x = part(value, i);
    if (value.dtype == DType::kF16) return m_.from_f16(x);
    if (value.dtype == DType::kBF16) return with(Op::kShiftLeft, x, 16);
    if (to == DType::kF16) return m_.to_f16(x);
    const Vector to_even = with(Op::kAnd, with(Op::kShiftRightLogical, x, 16), 1);
    return with(Op::kShiftRightLogical, m_.apply(Op::kAdd, kI32, with(Op::kAdd, x, 0x7fff), to_even), 16);
  });
}

// Each combiner commutes, so exchanging neighbours gives both of them their total.
Lanes LaneEmitter::fold(Op combiner, const Lanes& value) {
  const DType type = value.dtype;
  const auto uniform = [&](Vector vector) { return build(type, Lanes::kUniform, [&](int) { return vector; }); };
  std::vector<Lanes> totals(part_count(type, value.count));
  for (size_t i = 0; i < totals.size(); ++i) totals[i] = uniform(value.parts[i]);
  const bool has_order = is_float(type) && (combiner == Op::kAdd || combiner == Op::kMul);
  for (; !has_order && totals.size() > 1; totals.pop_back())
    totals[0] = apply(combiner, type, totals[0], totals.back());
  for (int bytes = byte_size(lane_type(type)); bytes < m_.vector_bytes(); bytes *= 2) {
    for (Lanes& total : totals)
      total = apply(combiner, type, total, uniform(m_.swap_neighbours(total.parts[0], bytes)));
  }
  for (size_t step = 1; step < totals.size(); step *= 2) {
    for (size_t i = 0; i + step < totals.size(); i += 2 * step)
      totals[i] = apply(combiner, type, totals[i], totals[i + step]);
  }
  return totals[0];
}

Lanes LaneEmitter::select_rare(const Lanes& condition, const std::function<Lanes()>& rare, const Lanes& otherwise,
                               int count) {
  const DType type = otherwise.dtype;
  std::array<Vector, kMostParts> result;
  for (int i = 0; i < part_count(type, count); ++i) result[i] = m_.copy(part(otherwise, i));
  const bool wide = condition.is_born_wide;
  Vector any = mask(condition, wide, 0);
  for (int i = 1; i < part_count(wide ? kI64 : kI32, condition.count); ++i) {
    any = m_.apply(Op::kOr, kI32, any, mask(condition, wide, i));
  }
  const auto current = [&] { return build(type, count, [&](int i) { return result[i]; }); };
  const Label skip = m_.label();
  m_.jump_if_none(any, skip);
  m_.seldom([&] {
    const Lanes chosen = apply(Op::kSelect, type, condition, rare(), current());
    for (int i = 0; i < part_count(type, count); ++i) m_.assign(result[i], part(chosen, i));
  });
  m_.bind(skip);
  return current();
}

}  // namespace isograd::jit
