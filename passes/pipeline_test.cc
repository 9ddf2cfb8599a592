#include "passes/pipeline.h"

#include <gmock/gmock.h>

#include "ir/builder.h"
#include "passes/listing.h"

namespace isograd {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr DType kF32 = DType::kF32;

class Planning : public ::testing::Test {
 protected:
  Value input(const Dims& shape) { return builder_.input("x", kF32, shape); }
  void output(Value value) { builder_.output("y", value); }
  static Value sum(Value x, int64_t axis) { return reduce(Op::kAdd, x, {axis}, true); }

  std::vector<std::string_view> kinds() {
    plan_ = make_plan(builder_.graph(), {});
    std::vector<std::string_view> names;
    names.reserve(plan_.kernels.size());
    for (const Kernel& kernel : plan_.kernels) names.push_back(name_of(kernel.kind));
    return names;
  }

  static int64_t count(const Kernel& kernel, Op op) { return std::ranges::count(kernel.steps, op, &Step::op); }

  Builder builder_;
  Plan plan_;
};

TEST_F(Planning, APointwiseChainWithSeveralResultsIsOneKernel) {
  const Value x = input({8, 100});
  const Value shared = tanh(x + input({100}));
  output(shared * x);
  output(reshape(exp(shared), {800}) - 1);
  EXPECT_THAT(kinds(), ElementsAre("map"));
  EXPECT_EQ(plan_.arena_bytes, 0);
  EXPECT_EQ(count(plan_.kernels[0], Op::kQuiet), 2);
}

TEST_F(Planning, AWriteWaitsForTheChecksAndNeedsNoCopy) {
  const Value weights = input({1000});
  builder_.write(0, Layout::row_major({1000}), weights - input({1000}));
  const Value labels = builder_.input("labels", DType::kI64, {50});
  builder_.check(labels < 0, labels, "bad label");
  EXPECT_THAT(kinds(), ElementsAre("row", "map"));
  EXPECT_EQ(kernels_until_checked(plan_), 1);
  EXPECT_EQ(plan_.arena_bytes, 0);
}

TEST_F(Planning, AWrittenValueThatACheckNeedsIsCopiedAfterIt) {
  const Value moved = input({1000}) - input({1000});
  builder_.write(0, Layout::row_major({1000}), moved);
  builder_.check(slice(moved, 0, 10, 50) < 0, builder_.constant(DType::kI64, 0), "negative");
  EXPECT_THAT(kinds(), ElementsAre("map", "row", "map"));
  EXPECT_EQ(kernels_until_checked(plan_), 2);
}

TEST_F(Planning, SoftmaxIsOneRowKernel) {
  const Value x = input({7, 9, 100});
  const Value terms = exp(x - reduce(Op::kMax, x, {2}, true));
  output(terms * (1 / sum(terms, 2)));
  EXPECT_THAT(kinds(), ElementsAre("row"));
  EXPECT_EQ(plan_.arena_bytes, 0);
}

TEST_F(Planning, ColumnSumsJoinTheRowKernelThatFeedsThem) {
  const Value x = input({500, 64});
  const Value centred = x - sum(x, 1) / 63;
  output(centred * sum(centred * centred, 1));
  output(sum(centred, 0));
  ASSERT_THAT(kinds(), ElementsAre("reduce"));
  EXPECT_EQ(count(plan_.kernels[0], Op::kReduce), 2);
}

TEST_F(Planning, AColumnSumIsNotReadInItsOwnKernel) {
  const Value x = input({500, 64});
  output(x - sum(x, 0));
  EXPECT_THAT(kinds(), ElementsAre("reduce", "map"));
}

TEST_F(Planning, EachProductTakesItsOwnEpilogue) {
  const auto product = [&] { return matmul(input({40, 30}), input({30, 64})); };
  Value total = tanh(product() + input({64}));
  for (int i = 0; i < 2; ++i) total = total + product();
  output(total);
  EXPECT_THAT(kinds(), ElementsAre("product", "product", "product"));
}

TEST_F(Planning, AWeightGradientPacksTheFactorThatMoreRowsShare) {
  const Value windows = view(input({2, 320, 16, 16}), {{320, 3, 3, 2, 14, 14}, {256, 16, 1, 320 * 256, 16, 1}});
  const Value gradient = permute(input({2, 256, 1, 1, 1, 14, 14}), {1, 2, 3, 4, 0, 5, 6});
  output(dot(gradient, windows, 3));
  ASSERT_EQ(kinds().front(), "product");
  EXPECT_EQ(plan_.kernels[0].shape.back(), 256);
}

TEST_F(Planning, KernelsDoNotMergeAroundAThirdThatStandsBetweenThem) {
  const Value first = exp(input({64, 64}));
  output(first + permute(sum(first, 0), {1, 0}));
  EXPECT_THAT(kinds(), ElementsAre("reduce", "map"));
}

TEST_F(Planning, AnExpensiveProducerIsNotRepeatedForEachBroadcastUse) {
  output(input({100, 50}) * exp(input({50})));
  ASSERT_THAT(kinds(), ElementsAre("map", "map"));
  EXPECT_THAT(plan_.kernels[0].shape, ElementsAre(50));
}

TEST_F(Planning, ACheapValueIsComputedAgainRatherThanStored) {
  const Value centred = input({500, 64}) - input({64});
  output(centred * sum(centred, 0));
  ASSERT_THAT(kinds(), ElementsAre("reduce", "map"));
  EXPECT_EQ(plan_.arena_bytes, 64 * 4);
}

TEST_F(Planning, PartsAreMadeInsideTheirConcatenation) {
  const Value shared = exp(input({10, 32}));
  output(concatenate({shared + 1, shared * shared}, 1));
  EXPECT_THAT(kinds(), ElementsAre("map"));
  EXPECT_EQ(plan_.arena_bytes, 0);
}

TEST_F(Planning, AChainOfUpdatesWorksInPlace) {
  Value all = exp(input({6, 100}));
  for (int64_t row = 0; row < 6; ++row) {
    const Layout window{{100}, {1}, row * 100};
    all = update(all, window, view(all, window) * 3);
  }
  output(all);
  EXPECT_EQ(kinds().size(), 7);
  EXPECT_EQ(plan_.arena_bytes, 0);
}

TEST_F(Planning, AConstantIsFilledInUnlessUpdatesReplaceAllOfIt) {
  const auto fills_for = [](const Dims& offsets, bool is_read_midway) {
    Builder builder;
    Value all = builder.constant(kF32, 7, {4, 6});
    for (const int64_t offset : offsets) {
      all = update(all, {{2, 3}, {12, 2}, offset}, builder.input("x", kF32, {2, 3}));
      if (is_read_midway && offset == 0) builder.output("early", exp(all));
    }
    builder.output("y", all);
    return std::ranges::count_if(make_plan(builder.graph(), {}).kernels,
                                 [](const Kernel& kernel) { return count(kernel, Op::kInput) == 0; });
  };
  EXPECT_EQ(fills_for({0, 1, 6, 7}, false), 0);
  EXPECT_EQ(fills_for({0, 1, 6, 7}, true), 1);
  EXPECT_EQ(fills_for({0, 1, 6}, false), 1);
  EXPECT_EQ(fills_for({0, 1, 6, 1}, false), 1);
}

TEST_F(Planning, TheGradientsOfSlicesAreAddedIntoOneArray) {
  constexpr int64_t kSlices = 50;
  Value total = pad(input({8, 1, 64}), {0, 0, 0}, {0, kSlices - 1, 0}, 0);
  for (int64_t i = 1; i < kSlices; ++i) total = total + pad(input({8, 1, 64}), {0, i, 0}, {0, kSlices - 1 - i, 0}, 0);
  output(total);
  kinds();
  int64_t elements = 0;
  for (const Kernel& kernel : plan_.kernels) elements += element_count(kernel.shape);
  EXPECT_LE(elements, 2 * total.count());
  EXPECT_EQ(plan_.arena_bytes, 0);
}

TEST_F(Planning, AttentionGoesByBlocksAfterANarrowLayer) {
  const Value layer = matmul(input({1024, 32}), input({32, 384}));
  const auto head = [&](int64_t i) { return slice(layer, 1, 128 * i, 64); };
  output(matmul(exp(matmul(head(0), permute(head(1), {1, 0}))), head(2)));
  EXPECT_THAT(kinds(), testing::Contains("loop"));
}

TEST_F(Planning, TheTermsOfALongSumAreNotStoredWhateverItsLength) {
  const Value difference = input({301, 301}) - input({301, 301});
  output(reduce(Op::kAdd, difference * difference, {0, 1}));
  EXPECT_THAT(kinds(), ElementsAre("row", "row", "row"));
  EXPECT_LT(plan_.arena_bytes, 1024);
}

TEST_F(Planning, ARecurrenceWorksInPlace) {
  Value all = exp(input({6, 100}));
  for (int64_t row = 2; row < 6; ++row)
    all = update(all, {{1, 100}, {100, 1}, row * 100}, exp(slice(all, 0, row - 2, 1)));
  output(all);
  EXPECT_EQ(kinds().size(), 5);
  EXPECT_EQ(plan_.arena_bytes, 0);
}

TEST_F(Planning, ALongAccumulationDoesNotKeepAllItsTerms) {
  constexpr int64_t kSide = 1024;
  Value row = input({kSide});
  Value total = input({kSide, kSide});
  for (int64_t i = 0; i < 100; ++i) {
    row = tanh(row);
    total = total + update(builder_.constant(kF32, 0, {kSide, kSide}), {{kSide}, {1}, i * kSide}, row);
    total = total + convert(convert(matmul(input({kSide, 8}), input({8, kSide})), DType::kBF16), kF32);
  }
  output(total);
  kinds();
  // Of the 200 terms, one kernel may make eight while another holds eight, beside two totals.
  EXPECT_LE(plan_.arena_bytes, 18 * kSide * kSide * 4);
}

TEST_F(Planning, ALongChainOfViewsThatDoNotComposeIsPlanned) {
  Value x = input({6, 35});
  for (int i = 0; i < 40000; ++i) x = view(x, {{35, 6}, {1, 35}});
  Node first{.op = Op::kView, .operands = {x.id()}};
  output(builder_.add(first));
  EXPECT_FALSE(kinds().empty());
}

TEST_F(Planning, AWriteToAnInputHappensInPlace) {
  const Value weight = input({1000});
  builder_.write(0, Layout::row_major({1000}), weight - 0.1 * input({1000}));
  ASSERT_THAT(kinds(), ElementsAre("map"));
  EXPECT_TRUE(plan_.kernels[0].in_place);
  EXPECT_EQ(plan_.arena_bytes, 0);
}

TEST_F(Planning, AScatterIntoAnInputTouchesOnlyItsElements) {
  const Value storage = input({4, 1000, 16});
  const Value index = broadcast(builder_.input("index", DType::kI64, {}), {4, 1, 8});
  // A window of the input, whose new values are read too.
  const Layout window{{4, 1000, 8}, {16'000, 16, 1}, 8};
  const Value cache = view(storage, window);
  const Value changed = scatter(Op::kCopy, cache, index, gather(cache, index, 1) + input({4, 1, 8}), 1);
  builder_.write(0, window, changed);
  output(sum(changed, 1));
  EXPECT_THAT(kinds(), ElementsAre("map", "scatter", "reduce"));
  EXPECT_LE(plan_.arena_bytes, 4 * 8 * 4);
}

TEST_F(Planning, AScatterIntoAWholeInputIsOneKernel) {
  const Value index = broadcast(builder_.input("index", DType::kI64, {}), {1, 100});
  builder_.write(1, Layout::row_major({1000, 100}),
                 scatter(Op::kCopy, input({1000, 100}), index, builder_.constant(kF32, 1), 0));
  EXPECT_THAT(kinds(), ElementsAre("scatter"));
}

TEST_F(Planning, AProductOfFewRowsReadsHalfWeightsAsTheyLie) {
  const Value weight = permute(builder_.input("weight", DType::kBF16, {300, 200}), {1, 0});
  output(matmul(input({4, 200}), convert(weight, kF32)));
  const Plan plan = make_plan(builder_.graph(), {.streams_factors = true});
  ASSERT_EQ(plan.kernels.size(), 1);
  EXPECT_EQ(plan.kernels[0].factors[1].dtype, DType::kBF16);
}

TEST_F(Planning, AWriteWaitsForReadersOfOtherElements) {
  const Value x = input({1000});
  builder_.write(0, Layout::row_major({1000}), x + slice(x, 0, 999, 1000, -1));
  ASSERT_THAT(kinds(), ElementsAre("map", "map"));
  EXPECT_EQ(plan_.arena_bytes, 4032);
}

TEST_F(Planning, BuffersThatAreNeverAliveTogetherShareMemory) {
  Value x = input({64, 64});
  const Value weight = input({64, 64});
  for (int i = 0; i < 10; ++i) x = matmul(x, weight);
  output(x);
  EXPECT_EQ(kinds().size(), 10);
  EXPECT_EQ(plan_.arena_bytes, 2 * 64 * 64 * 4);
}

TEST_F(Planning, TheListingNamesTheSourceOfEveryNode) {
  const Value x = input({40, 50});
  builder_.begin_source({.name = "aot0_t"});
  const Value transposed = permute(x, {1, 0});
  builder_.begin_source({.name = "aot0_mm"});
  const Value product = matmul(transposed, x);
  builder_.begin_source({.name = "aot0_sin\nnext line"});
  output(sin(product));
  ASSERT_THAT(kinds(), ElementsAre("product"));
  EXPECT_THAT(to_string(plan_), HasSubstr("# aot0_t, aot0_mm, aot0_sin next line\n"));
}

}  // namespace
}  // namespace isograd
