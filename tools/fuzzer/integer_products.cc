#include "ir/math/scalar.h"
#include "passes/ranges.h"
#include "tools/fuzzer/motifs.h"
#include "tools/fuzzer/steps.h"

namespace isograd::fuzz {
namespace {

struct Bounds {
  DType dtype;
  int64_t low;
  int64_t high;
};

Bounds random_bounds(Random& random, DType dtype) {
  const Range any = range_of(dtype);
  if (dtype != DType::kI16 || random.percent(25)) return {dtype, any.low, any.high};
  const auto high = random.pick<int64_t>({127, 128, 2047, 2047, 2047, 2048, 8127, 8128});
  return {dtype, -high - random.below(2), high};
}

// Rows at one end of the range make the largest sums, and so meet each bound on overflow.
Value factor(Draft& draft, const Bounds& bounds, const Dims& shape) {
  Random& random = draft.random();
  Value x;
  if (random.percent(35)) {
    x = draft.fresh(bounds.dtype, shape);
  } else {
    const int size = byte_size(bounds.dtype);
    Bytes bytes(element_count(shape) * size);
    for (int64_t row = 0; row < element_count(shape); row += shape.back()) {
      const int kind = random.below(4);
      for (int64_t at = row; at < row + shape.back(); ++at) {
        const int64_t value = kind == 0   ? random.between(bounds.low, bounds.high)
                              : kind == 1 ? bounds.high
                                          : bounds.low;
        store_bits(bounds.dtype, &bytes[at * size], from_int(bounds.dtype, value));
      }
    }
    x = draft.input(bounds.dtype, shape, std::move(bytes));
  }
  return bounds.dtype == DType::kI16 ? maximum(minimum(x, bounds.high), bounds.low) : x;
}

}  // namespace

void add_integer_product(Draft& draft) {
  Random& random = draft.random();
  const DType first = random.pick({DType::kI8, DType::kI8, DType::kI16, DType::kI16, DType::kI16, DType::kU8});
  const Bounds a = random_bounds(random, first);
  const Bounds b = first == DType::kU8  ? random_bounds(random, DType::kI8)
                   : random.percent(60) ? a
                                        : random_bounds(random, first);

  const int64_t budget = 100 * draft.scale();
  const int64_t overflowing = (int64_t{1} << 31) / (std::max(-a.low, a.high) * std::max(-b.low, b.high));
  int64_t depth =
      random.pick<int64_t>({overflowing, overflowing, 4, 64, 256, 512, 1024, 1536, 2600}) + random.between(-2, 2);
  if (depth < 1 || depth > budget / 2) depth = random.between(1, 40);
  Dims sides = {random.pick({1, 1, 1, 3}), random.pick({1, 2, 7, 9, 13, 17, 33, 70, 130}),
                random.pick({1, 5, 9, 16, 31, 64, 100, 130, 300})};
  while (element_count(sides) > 1 && element_count(sides) * depth > budget) {
    int64_t& longest = *std::ranges::max_element(sides);
    longest = ceil_div(longest, 2);
  }

  const Value rows = factor(draft, a, {sides[0], sides[1], 1, depth});
  const Value columns = factor(draft, b, {random.percent(50) ? sides[0] : 1, 1, sides[2], depth});
  const Value total = dot(rows, columns, 1, random.percent(80) ? DType::kI64 : DType::kI32);
  const int ending = random.below(3);
  if (ending == 0) {
    draft.keep(convert(total, DType::kF32) * draft.operand(DType::kF32, {sides[2]}));
  } else {
    draft.keep(ending == 1 ? total : permute(total, {0, 2, 1}));
  }
}

}  // namespace isograd::fuzz
