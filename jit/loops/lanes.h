// Values of any element type, held in one or more vectors, and the elementwise ops on them.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "jit/machine/machine.h"

namespace isograd::jit {

// For the partial sums of a row of f64, in vectors of 16 bytes.
inline constexpr int kMostParts = 16;

// Types narrower than 4 bytes are extended to i32 lanes, and a bool is a mask.
struct Lanes {
  static constexpr int kUniform = 0;

  DType dtype = DType::kF32;
  int count = kUniform;  // A uniform value is one vector of equal lanes, and stands for any number of them.
  std::array<Vector, kMostParts> parts;
  // A bool also comes as masks for 8-byte lanes. The form that goes unused costs nothing.
  std::array<Vector, kMostParts> wide_masks;
  bool is_born_wide = false;
};

// The type of the lanes that hold an element type.
constexpr DType lane_type(DType type) { return byte_size(type) < 4 ? DType::kI32 : type; }

class LaneEmitter {
 public:
  explicit LaneEmitter(Machine& machine) : m_(machine) {}

  [[nodiscard]] int per_vector(DType type) const { return m_.vector_bytes() / byte_size(lane_type(type)); }
  [[nodiscard]] int part_count(DType type, int count) const;

  Lanes constant(DType type, Bits bits);
  // i64: first, first + step, and so on.
  Lanes sequence(Word first, int64_t step, int count);
  // A bool that holds in the first `active` lanes.
  Lanes leading(int active, int count);

  // Whether lanes so far apart are best loaded as whole vectors and shuffled, and not one by one.
  [[nodiscard]] bool shuffles(DType type, int64_t stride) const;

  // Strides are in elements. A stride of 0 gives a uniform value.
  Lanes load(DType type, Address first, int64_t stride, int count);
  // `address_of` gives each lane's address in turn.
  Lanes load_each(DType type, int count, const std::function<Address(int lane)>& address_of);
  void store(Address first, int64_t stride, int count, const Lanes& value);

  // Whole vectors, as they are in registers.
  void save(Address to, int count, const Lanes& value);
  Lanes restore(DType type, Address from, int count);
  Lanes restore_one(DType type, Address from);

  // Any op of class kElementwise.
  Lanes apply(Op op, DType type, const Lanes& a, const Lanes& b = {}, const Lanes& c = {});
  // As Machine::shuffle, from vector number `index` of each source. The result is one vector.
  Lanes shuffle(std::span<const Lanes> sources, int index, std::span<const int> picks);
  // Joins all lanes of its vectors as a tree of neighbours. The result is uniform.
  Lanes fold(Op combiner, const Lanes& value);

  // otherwise, unless some lane has the condition: then select(condition, rare(), otherwise).
  Lanes select_rare(const Lanes& condition, const std::function<Lanes()>& rare, const Lanes& otherwise, int count);

 private:
  Vector load_shuffled(DType type, Address first, int stride, int count);
  template <typename MakePart>
  Lanes build(DType type, int count, MakePart make_part);
  template <typename MakePart>
  Lanes build_mask(bool is_wide, int count, MakePart make_part);
  [[nodiscard]] Vector part(const Lanes& value, int index) const;
  [[nodiscard]] Vector mask(const Lanes& value, bool is_wide, int index) const;

  Vector from_memory_form(DType type, Vector packed);
  Vector wrap(DType type, Vector value);
  Lanes divide_i64(Op op, const Lanes& a, const Lanes& b);
  Lanes apply_to_bools(Op op, const Lanes& a, const Lanes& b, const Lanes& c);
  Lanes convert(const Lanes& value, DType to);
  Lanes convert_half(const Lanes& value, DType to);
  Lanes change_width(const Lanes& value, DType to);
  Lanes rounded_to_odd(const Lanes& value);

  Machine& m_;
};

}  // namespace isograd::jit
