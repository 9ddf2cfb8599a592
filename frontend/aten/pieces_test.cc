#include "frontend/aten/pieces.h"

#include <gmock/gmock.h>

#include "frontend/aten/test_program.h"

namespace isograd::aten {
namespace {

TEST(Pieces, CoverALargeInputAndKnowWhereTheyStart) {
  Builder builder;
  std::vector<std::pair<int64_t, int64_t>> seen;
  const Value x = builder.input("x", DType::kF32, {1000, 2001});
  const Value joined = by_pieces(x, 1, 2, [&](Value piece, int64_t start) {
    seen.emplace_back(start, piece.size(1));
    return slice(piece, 0, 0, 1);
  });
  EXPECT_THAT(seen, testing::ElementsAre(std::pair(0, 1001), std::pair(1001, 1000)));
  EXPECT_EQ(joined.shape(), (Dims{1, 2001}));
}

TEST(Pieces, KeepLinesWhole) {
  const std::vector<Numbers> results =
      evaluate({"aten.arange.default(1 << 20)", "aten.view.default(r0, [-1, 2])", "aten.topk.default(r1, 1, 0)"});
  EXPECT_THAT(results.back(), testing::ElementsAre((1 << 19) - 1, (1 << 19) - 1));
  EXPECT_THAT(results[2], testing::ElementsAre((1 << 20) - 2, (1 << 20) - 1));
}

}  // namespace
}  // namespace isograd::aten
