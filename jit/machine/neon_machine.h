// The NEON Machine, whose members are spread over the neon_*.cc files.
#pragma once

#include <asmjit/arm/a64globals.h>

#include <initializer_list>
#include <unordered_map>

#include "jit/machine/machine.h"
#include "jit/machine/neon.h"

namespace isograd::jit::neon {

using Id = asmjit::a64::Inst::Id;

// Opcodes of our own, which the encoder expands once it knows the registers.
enum Pseudo : uint16_t {
  kMove = Id::_kIdCount,  // Also loads and stores, of the register field's size.
  kBind,
  kBranch,       // (label, Condition)
  kArguments,    // Sets a word to the address of the arguments.
  kAddConstant,  // (sum, a, any immediate)
  kSelect,       // (result, mask, if true, if false)
  kPrefetch,
};

class NeonMachine final : public Machine {
 public:
  NeonMachine();

  using Machine::apply;
  using Machine::load;
  using Machine::store;

  Word argument(int index) override;
  Word word(int64_t value) override;
  Word load_word(Address from) override;
  void store_word(Address to, Word value) override;
  Word add(Word a, Word b) override;
  Word add(Word a, int64_t b) override;
  Word multiply(Word a, int64_t b) override;
  Word bitwise_and(Word a, int32_t b) override;
  Word shift_right(Word a, int count) override;
  void assign(Word to, Word from) override;
  void increment(Word to, int64_t by) override;
  void bind(Label label) override;
  void jump(Label to) override;
  void jump_if(Word a, Condition condition, Word b, Label to) override;
  void jump_if(Word a, Condition condition, int64_t b, Label to) override;
  void jump_if_none(Vector mask, Label to) override;

  Vector load(std::span<const Piece> pieces) override;
  void store(std::span<const Piece> pieces, Vector value) override;
  Vector broadcast(Piece from) override;
  Vector broadcast(Word value) override;
  void prefetch(Address address) override;
  void assign(Vector to, Vector from) override;
  Vector unpack(DType type, Vector packed) override;
  Vector pack(DType type, Vector lanes) override;
  Vector swap_neighbours(Vector value, int bytes) override;
  Vector interleave(Vector a, Vector b, int element_bytes, bool upper) override;

  void accumulate_product(DType type, Vector total, Vector a, Vector b) override;
  void accumulate_terms(Terms terms, Vector total, Vector a, Vector b) override;
  Vector apply(Op op, DType type, Vector a, Vector b, Vector c) override;
  Vector convert(DType from, DType to, Vector value) override;
  Vector widen(DType from, Vector value, bool upper) override;
  Vector narrow(DType from, Vector lower, Vector upper) override;
  Vector from_f16(Vector bits) override;
  Vector to_f16(Vector value) override;

  std::vector<uint8_t> finish(std::string* listing) override;

 private:
  Vector permute(Vector a, const Words& words) override;

  // A vector register's fields, such as s0, v0.4s, v0.2s and v0.s[1].
  static Field scalar(Vector vector, int bytes);
  static Field full(Vector vector, int lane_bytes);
  static Field half(Vector vector, int lane_bytes);
  static Field lane(Vector vector, int lane_bytes, int index);
  static Field memory(Address address);

  // `form` is the result's field, of no vector yet.
  Vector to_vector(uint32_t opcode, Field form, std::initializer_list<Field> sources);
  Vector unary(uint32_t opcode, int lane_bytes, Vector a);
  Vector binary(uint32_t opcode, int lane_bytes, Vector a, Vector b);
  Vector with_count(uint32_t opcode, int lane_bytes, Vector a, int64_t count);
  Vector lengthen(uint32_t lower_opcode, uint32_t upper_opcode, int lane_bytes, Vector value, bool upper);
  Vector shorten(uint32_t opcode, int lane_bytes, Vector value);
  void branch(Condition condition, Label to);

  Vector select(Vector mask, Vector if_true, Vector if_false);
  Vector apply_float(Op op, DType type, Vector a, Vector b, Vector c);
  Vector apply_integer(Op op, DType type, Vector a, Vector b);
  Vector shift(Op op, DType type, Vector a, Vector count);
  Vector lane_by_lane(uint32_t opcode, int lane_bytes, Vector a, Vector b);

  Word arguments_;
  // A product takes a broadcast factor from one lane, whose load needs no address of its own. The broadcast then often
  // goes unused.
  std::unordered_map<RegisterId, Field> broadcast_lanes_;
};

}  // namespace isograd::jit::neon
