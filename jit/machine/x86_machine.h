// The x86 Machine, whose members are spread over the x86_*.cc files.
#pragma once

#include <asmjit/x86/x86globals.h>

#include <initializer_list>
#include <unordered_map>

#include "jit/machine/machine.h"

namespace isograd::jit::x86 {

using Id = asmjit::x86::Inst::Id;

// Opcodes of our own, which the encoder expands once it knows the registers.
enum Pseudo : uint16_t {
  kMove = Id::_kIdCount,
  kBind,
  kArguments,  // Sets a word to the address of the arguments.
  kFmaF32,     // (result, a, b, c)
  kFmaF64,
  kAddMultiple,  // (total, a, one element in memory)
  kDivide,       // (quotient, a, b), signed.
  kOnTiles,      // (opcode, up to three of tiles' numbers and memory)
};

class X86Machine final : public Machine, private Tiles {
 public:
  explicit X86Machine(int vector_bytes);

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
  Vector load_each(int count, int bytes, const std::function<Address(int)>& address_of) override;
  std::array<Vector, 2> load_with_next(std::span<const Piece> blocks) override;
  Vector broadcast(Piece from) override;
  Vector broadcast(Word value) override;
  void prefetch(Address address) override;
  void prefetch_for_later(Address address) override;
  void assign(Vector to, Vector from) override;
  Vector unpack(DType type, Vector packed) override;
  Vector pack(DType type, Vector lanes) override;
  Vector swap_neighbours(Vector value, int bytes) override;
  Vector interleave(Vector a, Vector b, int element_bytes, bool upper) override;

  void accumulate_product(DType type, Vector total, Vector a, Vector b) override;
  void accumulate_multiple(DType type, Vector total, Vector a, Address b) override;
  void accumulate_terms(Terms terms, Vector total, Vector a, Vector b) override;
  Tiles* tiles() override { return unit() == IntegerUnit::kAmx ? this : nullptr; }
  Vector settle(DType type, Vector total) override;
  Vector apply(Op op, DType type, Vector a, Vector b, Vector c) override;

  Vector convert(DType from, DType to, Vector value) override;
  Vector widen(DType from, Vector value, bool upper) override;
  Vector narrow(DType from, Vector lower, Vector upper) override;
  Vector from_f16(Vector bits) override;
  Vector to_f16(Vector value) override;

  std::vector<uint8_t> finish(std::string* listing) override;

 private:
  Vector permute(Vector a, const Words& words) override;
  Vector permute_pair(Vector a, Vector b, const Words& words) override;

  [[nodiscard]] bool is_avx512() const { return vector_bytes() == 64; }

  // Fields. A size of 0 means the whole vector.
  using Machine::reg;
  [[nodiscard]] Field reg(Vector vector, int bytes = 0) const;
  [[nodiscard]] Field reg_or_memory(Vector vector, int bytes = 0) const;
  Field memory(Address address, int bytes);

  Field to_mask(uint32_t opcode, std::initializer_list<Field> sources);
  Vector to_vector(uint32_t opcode, std::initializer_list<Field> sources, int bytes = 0);
  Word changed_copy(uint32_t opcode, Word a, int32_t b);
  Vector binary(uint32_t opcode, Vector a, Vector b);
  Vector commutative(uint32_t opcode, Vector a, Vector b);
  void branch(Condition condition, Label to);

  Vector load_block(std::span<const Piece>& pieces);
  Vector upper_half(Vector value);
  Vector join_halves(Vector lower, Vector upper);

  Vector real(DType type, double value);
  Vector compare(DType type, uint32_t opcode, std::initializer_list<Field> sources);
  Vector logical(uint32_t opcode, uint32_t mask_opcode, Vector a, Vector b);
  Vector complement(Vector a);
  Vector compare_floats(DType type, int predicate, Vector a, Vector b);
  Vector select(DType type, Vector mask, Vector if_true, Vector if_false);
  Vector fix_up(DType type, Vector value, Bits responses);
  Vector apply_float(Op op, DType type, Vector a, Vector b, Vector c);
  Vector float_extreme(Op op, DType type, Vector a, Vector b);
  Vector apply_integer(Op op, DType type, Vector a, Vector b);
  Vector multiply_i64(Vector a, Vector b);
  Vector multiply_high(DType type, Vector a, Vector b);
  Vector divide(DType type, Vector a, Vector b);
  Vector shift_i64(Op op, Vector a, int count);
  Vector i64_to_f64(Vector value);
  Vector f64_to_i64(Vector value);

  std::array<Vector, 2> as_pairs(Vector bytes);
  void configure(int rows) override;
  void release() override;
  void clear() override;
  void accumulate(Word a, int64_t a_gap, Word b, int64_t b_gap) override;
  Address store_totals() override;
  void on_tiles(Id opcode, Field first = {}, Field second = {}, Field third = {});

  Word arguments_;
  Address lane_buffer_;
  // AVX-512 compares into mask registers. A select takes that register, and the vector form then often goes unused.
  struct Mask {
    Field bits;
    DType type;
  };
  std::unordered_map<RegisterId, Mask> masks_;
  // The even and the odd bytes of vectors that have been split since the last label.
  std::unordered_map<RegisterId, std::array<Vector, 2>> pairs_;
  int tile_rows_ = 0;  // Of 16 rows each.
  Address tile_buffer_;
};

}  // namespace isograd::jit::x86
