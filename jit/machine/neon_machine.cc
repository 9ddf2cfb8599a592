// Fields, words, control flow, loads, stores and shuffles.
#include "jit/machine/neon_machine.h"

#include <bit>

namespace isograd::jit::neon {
namespace {

using Effect = Instruction::Effect;

constexpr int64_t kLargestImmediate = 4095;

}  // namespace

NeonMachine::NeonMachine() : Machine(kNeonVectorBytes, kNeonVectorCount), arguments_(to_word(kArguments, {})) {}

Field NeonMachine::scalar(Vector vector, int bytes) {
  return {.kind = Field::Kind::kRegister, .bank = Bank::kVector, .bytes = static_cast<uint8_t>(bytes), .id = vector.id};
}

Field NeonMachine::full(Vector vector, int lane_bytes) {
  Field field = scalar(vector, kNeonVectorBytes);
  field.lane_bytes = static_cast<uint8_t>(lane_bytes);
  return field;
}

Field NeonMachine::half(Vector vector, int lane_bytes) {
  Field field = full(vector, lane_bytes);
  field.bytes /= 2;
  return field;
}

Field NeonMachine::lane(Vector vector, int lane_bytes, int index) {
  Field field = full(vector, lane_bytes);
  field.lane = static_cast<uint8_t>(index);
  return field;
}

// The encoder makes what is left of an address that an instruction cannot hold.
Field NeonMachine::memory(Address address) {
  return {.kind = Field::Kind::kMemory,
          .scale = static_cast<uint8_t>(address.scale),
          .id = address.base.id,
          .index = address.index.id,
          .value = address.offset};
}

Vector NeonMachine::to_vector(uint32_t opcode, Field form, std::initializer_list<Field> sources) {
  return {compute(form, opcode, sources).id};
}

Vector NeonMachine::unary(uint32_t opcode, int lane_bytes, Vector a) {
  return to_vector(opcode, full({}, lane_bytes), {full(a, lane_bytes)});
}

Vector NeonMachine::binary(uint32_t opcode, int lane_bytes, Vector a, Vector b) {
  return to_vector(opcode, full({}, lane_bytes), {full(a, lane_bytes), full(b, lane_bytes)});
}

Vector NeonMachine::with_count(uint32_t opcode, int lane_bytes, Vector a, int64_t count) {
  return to_vector(opcode, full({}, lane_bytes), {full(a, lane_bytes), immediate(count)});
}

Vector NeonMachine::lengthen(uint32_t lower_opcode, uint32_t upper_opcode, int lane_bytes, Vector value, bool upper) {
  return to_vector(upper ? upper_opcode : lower_opcode, full({}, 2 * lane_bytes),
                   {upper ? full(value, lane_bytes) : half(value, lane_bytes)});
}

Vector NeonMachine::shorten(uint32_t opcode, int lane_bytes, Vector value) {
  return to_vector(opcode, half({}, lane_bytes / 2), {full(value, lane_bytes)});
}

Word NeonMachine::argument(int index) { return load_word({arguments_, int64_t{8} * index}); }

Word NeonMachine::word(int64_t value) { return to_word(Id::kIdMov, {immediate(value)}); }

Word NeonMachine::load_word(Address from) { return to_word(kMove, {memory(from)}); }

void NeonMachine::store_word(Address to, Word value) { perform(kMove, {memory(to), reg(value)}); }

Word NeonMachine::add(Word a, Word b) { return to_word(Id::kIdAdd, {reg(a), reg(b)}); }

Word NeonMachine::add(Word a, int64_t b) { return to_word(kAddConstant, {reg(a), immediate(b)}); }

Word NeonMachine::multiply(Word a, int64_t b) {
  const auto bits = static_cast<uint64_t>(b);
  if (std::has_single_bit(bits)) return to_word(Id::kIdLsl, {reg(a), immediate(std::countr_zero(bits))});
  return to_word(Id::kIdMul, {reg(a), reg(word(b))});
}

Word NeonMachine::bitwise_and(Word a, int32_t b) { return to_word(Id::kIdAnd, {reg(a), reg(word(b))}); }

Word NeonMachine::shift_right(Word a, int count) { return to_word(Id::kIdAsr, {reg(a), immediate(count)}); }

void NeonMachine::assign(Word to, Word from) { perform(kMove, {reg(to), reg(from)}, Effect::kSets); }

void NeonMachine::increment(Word to, int64_t by) {
  perform(kAddConstant, {reg(to), reg(to), immediate(by)}, Effect::kChanges);
}

void NeonMachine::bind(Label label) { perform(kBind, {target(label)}); }

void NeonMachine::jump(Label to) { perform(Id::kIdB, {target(to)}); }

void NeonMachine::branch(Condition condition, Label to) {
  perform(kBranch, {target(to), immediate(static_cast<int>(condition))});
}

void NeonMachine::jump_if(Word a, Condition condition, Word b, Label to) {
  perform(Id::kIdCmp, {reg(a), reg(b)});
  branch(condition, to);
}

void NeonMachine::jump_if(Word a, Condition condition, int64_t b, Label to) {
  perform(Id::kIdCmp, {reg(a), b >= 0 && b <= kLargestImmediate ? immediate(b) : reg(word(b))});
  branch(condition, to);
}

void NeonMachine::jump_if_none(Vector mask, Label to) {
  const Word pairs = to_word(Id::kIdUmov_v, {lane(binary(Id::kIdUmaxp_v, 4, mask, mask), 8, 0)});
  jump_if(pairs, Condition::kEqual, 0, to);
}

// The first load clears the rest of the register.
Vector NeonMachine::load(std::span<const Piece> pieces) {
  int filled = pieces[0].bytes;
  const Vector result = to_vector(kMove, scalar({}, filled), {memory(pieces[0].address)});
  for (const auto& [address, bytes] : pieces.subspan(1)) {
    perform(Id::kIdLd1_v, {lane(result, bytes, filled / bytes), memory(address)}, Effect::kChanges);
    filled += bytes;
  }
  return result;
}

void NeonMachine::store(std::span<const Piece> pieces, Vector value) {
  int done = pieces[0].bytes;
  perform(kMove, {memory(pieces[0].address), scalar(value, done)});
  for (const auto& [address, bytes] : pieces.subspan(1)) {
    perform(Id::kIdSt1_v, {lane(value, bytes, done / bytes), memory(address)});
    done += bytes;
  }
}

Vector NeonMachine::broadcast(Piece from) {
  const Vector result = to_vector(Id::kIdLd1r_v, full({}, from.bytes), {memory(from.address)});
  broadcast_lanes_[result.id] = lane(load({&from, 1}), from.bytes, 0);
  return result;
}

Vector NeonMachine::broadcast(Word value) { return to_vector(Id::kIdDup_v, full({}, 8), {reg(value)}); }

void NeonMachine::prefetch(Address address) { perform(kPrefetch, {memory(address)}); }

void NeonMachine::assign(Vector to, Vector from) {
  broadcast_lanes_.erase(to.id);
  Field source = scalar(from, kNeonVectorBytes);
  source.may_be_memory = true;
  perform(kMove, {scalar(to, kNeonVectorBytes), source}, Effect::kSets);
}

Vector NeonMachine::unpack(DType type, Vector packed) {
  const Id opcode = type == DType::kI8 || type == DType::kI16 ? Id::kIdSxtl_v : Id::kIdUxtl_v;
  for (int bytes = byte_size(type); bytes < 4; bytes *= 2) packed = lengthen(opcode, opcode, bytes, packed, false);
  return packed;
}

Vector NeonMachine::pack(DType type, Vector lanes) {
  for (int bytes = 4; bytes > byte_size(type); bytes /= 2) lanes = shorten(Id::kIdXtn_v, bytes, lanes);
  return lanes;
}

Vector NeonMachine::swap_neighbours(Vector value, int bytes) {
  if (bytes == 4) return unary(Id::kIdRev64_v, 4, value);
  return to_vector(Id::kIdExt_v, full({}, 1), {full(value, 1), full(value, 1), immediate(bytes)});
}

// tbl picks bytes.
Vector NeonMachine::permute(Vector a, const Words& words) {
  Words bytes = words;
  for (Bits& word : bytes) word = word * 0x04040404 + 0x03020100;
  return binary(Id::kIdTbl_v, 1, a, constant(DType::kI32, bytes));
}

Vector NeonMachine::interleave(Vector a, Vector b, int element_bytes, bool upper) {
  return binary(upper ? Id::kIdZip2_v : Id::kIdZip1_v, element_bytes, a, b);
}

}  // namespace isograd::jit::neon
