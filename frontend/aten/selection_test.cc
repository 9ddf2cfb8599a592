#include "frontend/aten/selection.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "frontend/aten/philox.h"
#include "frontend/aten/test_program.h"

namespace isograd::aten {
namespace {

// Any bits, but in half of the elements only the highest four. So there are ties, both zeros, and NaNs of both signs.
Value arbitrary(Builder& builder, DType type, const Dims& shape) {
  const Value bits = random_bits(builder.constant(DType::kI64, 7), shape);
  if (type == DType::kBool) return bits < 0;
  const int size = byte_size(type);
  const Value mask = select(eq(bits & 1, 0), builder.constant(DType::kI64, -1), int64_t{-1} << 60);
  const DType word = size == 4 ? DType::kI32 : size == 2 ? DType::kI16 : DType::kI8;
  const Value narrow = convert((bits & mask) >> (64 - 8 * size), word);
  return type == word ? narrow : bitcast(narrow, type);
}

void expect_a_sorts_places(DType type, const Dims& shape, int axis, int64_t first, int64_t count) {
  SCOPED_TRACE(testing::Message() << type << to_string(shape) << " along " << axis << " from " << first);
  for (const bool descending : {false, true}) {
    Builder builder;
    const Value x = arbitrary(builder, type, shape);
    builder.output("found", places_in_order(x, axis, descending, first, count));
    EXPECT_EQ(std::ranges::count(builder.graph().nodes, Op::kArgsort, &Node::op), 0);
    builder.output("sorted", slice(argsort(x, axis, descending), axis, first, count));
    const auto outputs = outputs_of(builder.graph());
    EXPECT_EQ(outputs[0], outputs[1]);
  }
}

TEST(Selection, NetworksOfEveryLengthSortStably) {
  for (int64_t length = 1; length <= 32; ++length) expect_a_sorts_places(DType::kF32, {200, length}, 1, 0, length);
}

TEST(Selection, TakesEveryNarrowType) {
  for (const DType type :
       {DType::kF32, DType::kF16, DType::kBF16, DType::kI32, DType::kI16, DType::kU8, DType::kBool}) {
    expect_a_sorts_places(type, {8, 25, 9}, 1, 12, 1);
    expect_a_sorts_places(type, {3, 33}, 1, 0, 16);
    expect_a_sorts_places(type, {2000}, 0, 3, 3);
  }
}

TEST(Selection, GroupsCoverRowsOfAnyLength) {
  for (int64_t length = 33; length < 3000; length += 1 + length / 20) {
    for (const int64_t count : {1, 2, 5, 16}) expect_a_sorts_places(DType::kF32, {4, length}, 1, 0, count);
  }
}

// The least words then lie in the last run, which overlaps the one before it.
TEST(Selection, FindsTheEndOfARow) {
  for (const int64_t length : {997, 1000, 1009, 70'001}) {
    Builder builder;
    builder.output("found", places_in_order(convert(builder.iota({length}, 0), DType::kF32), 0, true, 0, 3));
    EXPECT_THAT(outputs_of(builder.graph())[0], testing::ElementsAre(length - 1, length - 2, length - 3));
  }
}

}  // namespace
}  // namespace isograd::aten
