// The vector interface: all that kernel emitters know of an instruction set. One Machine builds one function.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/op.h"
#include "jit/machine/program.h"

namespace isograd::jit {

// A 64-bit integer or an address.
struct Word {
  RegisterId id = kNoRegister;
};

// Lanes of f32, f64, i32 or i64. A mask has all bits set in the lanes where it holds, and none in the others.
struct Vector {
  RegisterId id = kNoRegister;
};

struct Label {
  int32_t id = -1;
};

struct Address {
  Word base;
  int64_t offset = 0;
  Word index;
  int scale = 1;  // 1, 2, 4 or 8.

  Address operator+(int64_t bytes) const { return {base, offset + bytes, index, scale}; }
};

// A power of two of bytes in memory. Pieces lie one after another in a vector, each on a multiple of its size.
struct Piece {
  Address address;
  int bytes = 0;
};

// In pairs of opposites.
enum class Condition : uint8_t { kEqual, kNotEqual, kLess, kGreaterOrEqual, kUnsignedLess, kUnsignedGreaterOrEqual };

// The instructions that multiply integers, beyond those that every processor of an instruction set has.
enum class IntegerUnit : uint8_t { kPlain, kVnni, kAmx, kSdot };

// What each i32 lane of two factors holds.
enum class Terms : uint8_t {
  kPairs,          // Two i16.
  kBytes,          // Four i8.
  kUnsignedFirst,  // Four u8 in the first, and four i8 in the second. It needs VNNI.
};

// AMX's accumulators, as one tile of up to kSide rows of kSide i32.
class Tiles {
 public:
  static constexpr int kSide = 32;
  static constexpr int kSteps = 16;  // Of four i8 each, in one call of `accumulate`.

  virtual ~Tiles() = default;

  // A function calls these two first and last.
  virtual void configure(int rows) = 0;
  virtual void release() = 0;

  virtual void clear() = 0;
  // A's rows, and B's steps, are so many bytes apart.
  virtual void accumulate(Word a, int64_t a_gap, Word b, int64_t b_gap) = 0;
  // Gives where it has put the totals, in rows of kSide.
  virtual Address store_totals() = 0;
};

class Machine {
 public:
  Machine(int vector_bytes, int vector_count);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  [[nodiscard]] int vector_bytes() const { return vector_bytes_; }
  [[nodiscard]] int vector_count() const { return vector_count_; }

  // Words. Only assign and increment change one.
  virtual Word argument(int index) = 0;
  virtual Word word(int64_t value) = 0;
  virtual Word load_word(Address from) = 0;
  virtual void store_word(Address to, Word value) = 0;
  virtual Word add(Word a, Word b) = 0;
  virtual Word add(Word a, int64_t b) = 0;
  virtual Word multiply(Word a, int64_t b) = 0;
  virtual Word bitwise_and(Word a, int32_t b) = 0;
  virtual Word shift_right(Word a, int count) = 0;
  virtual void assign(Word to, Word from) = 0;
  virtual void increment(Word to, int64_t by) = 0;
  Word copy(Word from);

  // Control. Only `repeat` may jump backwards.
  Label label() { return {label_count_++}; }
  virtual void bind(Label label) = 0;
  virtual void jump(Label to) = 0;
  virtual void jump_if(Word a, Condition condition, Word b, Label to) = 0;
  virtual void jump_if(Word a, Condition condition, int64_t b, Label to) = 0;
  virtual void jump_if_none(Vector mask, Label to) = 0;

  // while (counter < limit) { body(); counter += step; }
  template <typename Limit, typename Body>
  void repeat(Word counter, Limit limit, int64_t step, Body body) {
    const Label top = label();
    const Label done = label();
    jump_if(counter, Condition::kGreaterOrEqual, limit, done);
    const size_t loop = begin_loop();
    bind(top);
    body();
    increment(counter, step);
    jump_if(counter, Condition::kLess, limit, top);
    end_loop(loop);
    bind(done);
  }

  template <typename Bound, typename Body>
  void when(Word a, Condition condition, Bound b, Body body) {
    const Label skip = label();
    jump_if(a, opposite(condition), b, skip);
    body();
    bind(skip);
  }

  // The registers of the body are the first to be spilled.
  template <typename Body>
  void seldom(Body body) {
    const float usual = frequency_;
    frequency_ *= 1e-8F;
    body();
    frequency_ = usual;
  }

  // Memory. Lanes beyond the pieces are zero.
  Address reserve_stack(int bytes);
  virtual Vector load(std::span<const Piece> pieces) = 0;
  virtual void store(std::span<const Piece> pieces, Vector value) = 0;
  Vector load(Address from, int bytes);
  void store(Address to, int bytes, Vector value);
  // The same for `count` pieces of one size. It asks for each address late, so that few take a register at once.
  virtual Vector load_each(int count, int bytes, const std::function<Address(int piece)>& address_of);
  // A vector of these blocks, and one of the block that follows each. AVX-512 takes half the loads and more shuffles.
  virtual std::array<Vector, 2> load_with_next(std::span<const Piece> blocks);
  virtual Vector broadcast(Piece from) = 0;
  virtual Vector broadcast(Word value) = 0;
  virtual void prefetch(Address address) = 0;
  // On x86, only as far as the second-level cache.
  virtual void prefetch_for_later(Address address) { prefetch(address); }
  // `lanes` repeats to fill the vector.
  Vector constant(DType type, std::span<const Bits> lanes);
  Vector constant(DType type, Bits bits) { return constant(type, {&bits, 1}); }

  // Lanes. Only assign and those that accumulate change a vector.
  virtual void assign(Vector to, Vector from) = 0;
  Vector copy(Vector from);
  virtual void accumulate_product(DType type, Vector total, Vector a, Vector b) = 0;
  // With the element at `b` in every lane. AVX-512 takes one instruction for it.
  virtual void accumulate_multiple(DType type, Vector total, Vector a, Address b);
  // Adds the products of each lane's terms to that lane of i32, which wraps.
  virtual void accumulate_terms(Terms terms, Vector total, Vector a, Vector b) = 0;
  // Adds +0, which turns -0 into +0, and quiets the result. AVX-512 takes one instruction for it.
  virtual Vector settle(DType type, Vector total);
  // An op of class kElementwise other than a cast, as the arithmetic defines it but for the bits of a NaN. Conditions
  // and comparisons are masks of the type's width, and the logical ops take floats too.
  virtual Vector apply(Op op, DType type, Vector a, Vector b, Vector c) = 0;
  Vector apply(Op op, DType type, Vector a, Vector b = {}) { return apply(op, type, a, b, {}); }
  // kConvert between types of one width.
  virtual Vector convert(DType from, DType to, Vector value) = 0;
  // f32 to f64, or i32 to i64, of the lower or upper half of the lanes.
  virtual Vector widen(DType from, Vector value, bool upper) = 0;
  // f64 to f32, or i64 to i32.
  virtual Vector narrow(DType from, Vector lower, Vector upper) = 0;
  // Between densely packed elements of 1 or 2 bytes and i32 lanes. Only i8 and i16 extend their sign.
  virtual Vector unpack(DType type, Vector packed) = 0;
  virtual Vector pack(DType type, Vector lanes) = 0;
  // Between f32 and the bits of f16 in i32 lanes.
  virtual Vector from_f16(Vector bits) = 0;
  virtual Vector to_f16(Vector value) = 0;
  // Exchanges neighbouring runs of `bytes`.
  virtual Vector swap_neighbours(Vector value, int bytes) = 0;
  // In each block of 16 bytes, alternates the elements of a and b from the block's lower or upper half.
  virtual Vector interleave(Vector a, Vector b, int element_bytes, bool upper) = 0;

  // Lane i is lane picks[i] of the sources, laid end to end. Lanes beyond the picks are undefined. It takes one or two
  // instructions for each source that is picked from.
  Vector shuffle(DType type, std::span<const Vector> sources, std::span<const int> picks);

  // Null unless the unit is AMX.
  virtual Tiles* tiles() { return nullptr; }

  void use(IntegerUnit unit) { unit_ = unit; }
  // Keeps the jumps of x86 code where Intel's cores run them fastest.
  void pad_jumps() { program_.pads_jumps = true; }
  // The function's position-independent code. With a listing, it is also validated, and appended there as text.
  virtual std::vector<uint8_t> finish(std::string* listing) = 0;

 protected:
  // For each 4-byte word of a vector: the word of `a` that it takes, or else of `b`, whose numbers follow a's.
  using Words = std::vector<Bits>;
  virtual Vector permute(Vector a, const Words& words) = 0;
  virtual Vector permute_pair(Vector a, Vector b, const Words& words);

  RegisterId new_register(Bank bank);
  static Field reg(Word word) { return {.kind = Field::Kind::kRegister, .bytes = 8, .id = word.id}; }
  static Field immediate(int64_t value) { return {.kind = Field::Kind::kImmediate, .value = value}; }
  static Field target(Label label) { return {.kind = Field::Kind::kLabel, .value = label.id}; }
  void perform(uint32_t opcode, std::initializer_list<Field> fields,
               Instruction::Effect effect = Instruction::Effect::kOther);
  // Sets a new register, and returns `result` with that register in it.
  Field compute(Field result, uint32_t opcode, std::initializer_list<Field> sources);
  Word to_word(uint32_t opcode, std::initializer_list<Field> sources);
  // The value of every lane, if the vector is such a constant.
  [[nodiscard]] std::optional<Bits> known_bits(DType type, Vector vector) const;
  [[nodiscard]] IntegerUnit unit() const { return unit_; }
  [[nodiscard]] Program& program() { return program_; }
  [[nodiscard]] const std::string& pool() const { return pool_; }
  [[nodiscard]] int label_count() const { return label_count_; }

 private:
  static Condition opposite(Condition condition) { return static_cast<Condition>(static_cast<int>(condition) ^ 1); }
  size_t begin_loop();
  void end_loop(size_t loop);

  const int vector_bytes_;
  const int vector_count_;
  IntegerUnit unit_ = IntegerUnit::kPlain;
  Program program_;
  std::string pool_;
  std::unordered_map<std::string, Vector> constants_;
  int32_t label_count_ = 0;
  float frequency_ = 1;
};

}  // namespace isograd::jit
