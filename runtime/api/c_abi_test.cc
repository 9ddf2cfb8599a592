// Programs that were compiled against an earlier header hold these numbers and layouts. Lines are only ever added.
#include <gmock/gmock.h>

#include <array>
#include <cstddef>

#include "runtime/api/isograd.h"

namespace {

using testing::ElementsAre;

TEST(CAbi, KeepsItsNumbers) {
  EXPECT_THAT((std::array{ISOGRAD_ERROR_OTHER, ISOGRAD_ERROR_UNSUPPORTED, ISOGRAD_ERROR_MEMORY}), ElementsAre(1, 2, 3));
  EXPECT_THAT((std::array{ISOGRAD_NONE, ISOGRAD_BOOL, ISOGRAD_INT, ISOGRAD_REAL, ISOGRAD_STRING, ISOGRAD_DTYPE,
                          ISOGRAD_LIST, ISOGRAD_NODE, ISOGRAD_TENSOR}),
              ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
}

TEST(CAbi, KeepsItsLayouts) {
  using Value = isograd_value;
  EXPECT_THAT((std::array{offsetof(Value, kind), offsetof(Value, keyword), offsetof(Value, integer),
                          offsetof(Value, real), offsetof(Value, pointer), sizeof(Value)}),
              ElementsAre(0, 8, 16, 24, 32, 40));
  using Compile = isograd_compile_options;
  EXPECT_THAT((std::array{offsetof(Compile, size), offsetof(Compile, backend), offsetof(Compile, isa),
                          offsetof(Compile, threads)}),
              ElementsAre(0, 8, 16, 24));
  using Running = isograd_run_options;
  EXPECT_THAT((std::array{offsetof(Running, size), offsetof(Running, outputs), offsetof(Running, output_count),
                          offsetof(Running, seed), offsetof(Running, stream)}),
              ElementsAre(0, 8, 16, 24, 32));
}

}  // namespace
