#include "passes/graph_passes.h"

#include <gmock/gmock.h>

#include "ir/builder.h"
#include "ir/text/text.h"
#include "ir/verify.h"
#include "passes/pipeline.h"

namespace isograd {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Graph parse(const std::string& body) { return parse_graph("isograd primitive graph 1\n" + body, "test.ir"); }

// What a pass makes of a graph, once the nodes that it left unused are gone.
std::string after(decltype(Pass::run) pass, const std::string& body) {
  const Graph changed = pass(parse(body), {});
  verify(changed);
  const Graph cleaned = remove_dead_code(changed, {});
  verify(cleaned);
  return print_graph(cleaned);
}

std::string text_of(const std::string& body) { return print_graph(parse(body)); }

TEST(Simplify, FoldsConstantsThroughViews) {
  EXPECT_EQ(after(simplify, R"(
    %a = constant f32[2] 1.5
    %b = view f32[3, 2] %a strides=[0, 1]
    %c = mul f32[3, 2] %b, %b
    output %c)"),
            text_of("%c = constant f32[3, 2] 2.25\noutput %c"));
}

TEST(Simplify, TimesOneStillQuietsANaN) {
  EXPECT_EQ(after(simplify, R"(
    %x = input f32[2]
    %one = constant f32[2] 1
    %y = mul f32[2] %x, %one
    %z = div f32[2] %y, %one
    output %z)"),
            text_of("%x = input f32[2]\n%z = quiet f32[2] %x\noutput %z"));
}

TEST(Simplify, KeepsWhatWouldChangeABit) {
  for (const std::string operation :
       {"%c = constant f32[2] 0\n%y = add f32[2] %x, %c", "%c = constant f32[2] 0\n%y = mul f32[2] %x, %c",
        "%c = constant f32[2] 3\n%y = div f32[2] %x, %c", "%y = sub f32[2] %x, %x"}) {
    const std::string graph = "%x = input f32[2]\n" + operation + "\noutput %y";
    EXPECT_EQ(after(simplify, graph), text_of(graph));
  }
}

TEST(Simplify, DividesByAPowerOfTwoByMultiplying) {
  EXPECT_EQ(after(simplify, "%x = input f64[2]\n%c = constant f64[2] -8\n%y = div f64[2] %x, %c\noutput %y"),
            text_of("%x = input f64[2]\n%c = constant f64[2] -0.125\n%y = mul f64[2] %x, %c\noutput %y"));
}

TEST(Simplify, ComputesBeforeBroadcasting) {
  EXPECT_EQ(after(simplify, R"(
    %x = input f32[3, 1]
    %wide = view f32[3, 100] %x strides=[1, 0]
    %y = exp f32[3, 100] %wide
    output %y)"),
            text_of(R"(
    %x = input f32[3, 1]
    %small = exp f32[3, 1] %x
    %y = view f32[3, 100] %small strides=[1, 0]
    output %y)"));
}

TEST(Simplify, ReadsBackWhatAnUpdateWrote) {
  EXPECT_EQ(after(simplify, R"(
    %base = input f32[8]
    %x = input f32[3]
    %new = update f32[8] %base, %x strides=[2] offset=1
    %y = view f32[3] %new strides=[2] offset=1
    output %y)"),
            text_of("input f32[8] name=\"base\"\n%x = input f32[3]\noutput %x name=\"y\""));
}

TEST(Simplify, ReducesNothingToTheIdentity) {
  EXPECT_THAT(after(simplify, "%x = input f32[2, 0]\n%y = reduce f32[2] %x axis=1 combiner=max\noutput %y"),
              HasSubstr("constant f32[2] -inf"));
}

TEST(MergeCommonSubexpressions, KeepsBothNames) {
  const std::string sources = "source @first\nsource @second\n%x = input f32[2]\n";
  EXPECT_EQ(after(merge_common_subexpressions, sources + R"(
    %a = sin f32[2] %x from @first
    %b = sin f32[2] %x from @second
    %y = add f32[2] %a, %b
    output %y)"),
            text_of(sources + "%a = sin f32[2] %x from @first, @second\n%y = add f32[2] %a, %a\noutput %y"));
}

TEST(MergeCommonSubexpressions, TellsZerosAndCombinersApart) {
  const std::string graph = R"(
    %x = input f32[2]
    %plus = constant f32[] 0
    %minus = constant f32[] -0
    %least = reduce f32[] %x combiner=min
    %most = reduce f32[] %x combiner=max
    output %plus
    output %minus
    output %least
    output %most)";
  EXPECT_EQ(after(merge_common_subexpressions, graph), text_of(graph));
}

TEST(RemoveDeadCode, KeepsWritesChecksAndTheNamesOfViews) {
  const std::string roots = "write %y\ncheck %i message=\"bad\"";
  EXPECT_EQ(after(remove_dead_code, R"(
    source @alias
    %x = input f32[2]
    %i = input i64[]
    %dead = exp f32[2] %x
    %y = neg f32[2] %x
    %seen = view f32[1, 2] %y from @alias
    )" + roots),
            text_of("source @alias\n%x = input f32[2]\n%i = input i64[]\n%y = neg f32[2] %x from @alias\n" + roots));
}

TEST(GatherEarly, PicksFromTheOperandsUnlessTheResultIsStoredAnyway) {
  const std::string picked = R"(
    %x = input f32[4, 100]
    %m = input f32[4]
    %i = input i64[4, 1]
    %wide = view f32[4, 100] %m strides=[1, 0]
    %d = sub f32[4, 100] %x, %wide
    %y = gather f32[4, 1] %d, %i axis=1
    output %y)";
  EXPECT_THAT(after(gather_early, picked), testing::AllOf(HasSubstr("sub f32[4, 1]"), HasSubstr("select f32[4, 1]"),
                                                          Not(HasSubstr("sub f32[4, 100]"))));
  EXPECT_EQ(after(gather_early, picked + "\noutput %d"), text_of(picked + "\noutput %d"));
}

TEST(ChooseLayouts, WorksInTheOrderOfTransposedOperands) {
  EXPECT_EQ(after(choose_layouts, R"(
    %x = input f32[4, 6]
    %t = view f32[6, 4] %x strides=[1, 6]
    %a = exp f32[6, 4] %t
    %b = mul f32[6, 4] %a, %t
    %y = view f32[4, 6] %b strides=[1, 4]
    output %y)"),
            text_of("%x = input f32[4, 6]\n%a = exp f32[4, 6] %x\n%y = mul f32[4, 6] %a, %x\noutput %y"));
}

TEST(ChooseLayouts, RunsVectorsAlongTheLongSideOfAProduct) {
  EXPECT_THAT(after(choose_layouts, R"(
    %a = input f32[512, 300]
    %b = input f32[300, 2]
    %rows = view f32[512, 2, 300] %a strides=[1, 0, 512]
    %columns = view f32[512, 2, 300] %b strides=[0, 1, 2]
    %y = dot f32[512, 2] %rows, %columns axis=2
    output %y)"),
              HasSubstr("dot f32[2, 512]"));
}

// Both factors lie along the depth, so the one that vectors run along must be transposed.
TEST(ChooseLayouts, PacksTheSmallerFactorIfTheDepthRepaysTurningTheResult) {
  const auto arranged = [](int64_t depth) {
    Builder builder;
    const Value weights = builder.input("weights", DType::kF32, {4000, depth});
    builder.output("y", matmul(builder.input("x", DType::kF32, {320, depth}), permute(weights, {1, 0})));
    return print_graph(remove_dead_code(choose_layouts(builder.finish(), {}), {}));
  };
  EXPECT_THAT(arranged(4000), HasSubstr("dot f32[4000, 320]"));
  EXPECT_THAT(arranged(500), HasSubstr("dot f32[320, 4000]"));
}

TEST(ChooseLayouts, TurnsADeepProductOfTwoTransposedFactors) {
  const auto arranged = [](int64_t depth) {
    Builder builder;
    const Value a = permute(builder.input("a", DType::kF32, {depth, 2000}), {1, 0});
    builder.output("y", matmul(a, permute(builder.input("b", DType::kF32, {3008, depth}), {1, 0})));
    return print_graph(remove_dead_code(choose_layouts(builder.finish(), {}), {}));
  };
  EXPECT_THAT(arranged(2000), HasSubstr("dot f32[3008, 2000]"));
  EXPECT_THAT(arranged(300), HasSubstr("dot f32[2000, 3008]"));
}

TEST(ResizeReductions, WritesAShortSumAsItsTreePlusZero) {
  EXPECT_EQ(after(resize_reductions, "%x = input f32[3, 2]\n%y = reduce f32[2] %x combiner=add\noutput %y"), text_of(R"(
    %x = input f32[3, 2]
    %a = view f32[2] %x
    %b = view f32[2] %x offset=2
    %c = view f32[2] %x offset=4
    %ab = add f32[2] %a, %b
    %abc = add f32[2] %ab, %c
    %zero = constant f32[2] 0
    %y = add f32[2] %abc, %zero
    output %y)"));
}

TEST(ResizeReductions, SplitsALongSumAtSubtrees) {
  const std::string text =
      after(resize_reductions, "%x = input f32[100000]\n%y = reduce f32[] %x combiner=add\noutput %y");
  EXPECT_THAT(text, HasSubstr("view f32[24, 4096] %0"));
  EXPECT_THAT(text, HasSubstr("view f32[1696] %0 strides=[1] offset=98304"));
}

TEST(ResizeReductions, WritesAShortDotAsAChainOfFmas) {
  const std::string text = after(resize_reductions, "%x = input f32[50, 2]\n%y = dot f32[50] %x, %x axis=1\noutput %y");
  EXPECT_THAT(text, HasSubstr("fma f32[50]"));
  EXPECT_THAT(text, Not(HasSubstr("dot")));
}

TEST(Materialise, CopiesBetweenViewsAndBeforeWrites) {
  const std::string start = "%x = input f32[2, 3]\n%t = view f32[3, 2] %x strides=[1, 3]\n";
  EXPECT_EQ(after(materialise, start + "%y = view f32[6] %t\noutput %y\nwrite %t"),
            text_of(start + "%copy = copy f32[3, 2] %t\n%y = view f32[6] %copy\noutput %y\nwrite %copy"));
}

}  // namespace
}  // namespace isograd
