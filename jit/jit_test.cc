#include "jit/jit.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <ranges>
#include <set>
#include <thread>

#include "base/error.h"
#include "interpreter/interpreter.h"
#include "ir/builder.h"
#include "ir/math/scalar.h"

namespace isograd::jit {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::ThrowsMessage;

constexpr DType kF32 = DType::kF32;
constexpr DType kI64 = DType::kI64;

using Arrays = std::vector<std::vector<std::byte>>;

std::vector<std::byte> array_of(DType type, int64_t count, const std::function<Bits(int64_t)>& element) {
  std::vector<std::byte> bytes(count * byte_size(type));
  for (int64_t i = 0; i < count; ++i) store_bits(type, &bytes[i * byte_size(type)], element(i));
  return bytes;
}

// Floats of mixed magnitudes, so that another order of additions shows; integers from -2 to 47.
Arrays random_inputs(const Graph& graph) {
  std::mt19937 random(7);
  Arrays inputs;
  for (const Input& input : graph.inputs) {
    inputs.push_back(array_of(input.dtype, element_count(input.shape), [&](int64_t) {
      const double fraction = static_cast<double>(random()) / 0x1p31 - 1;
      if (is_float(input.dtype)) return from_double(input.dtype, std::ldexp(fraction, static_cast<int>(random() % 4)));
      return from_int(input.dtype, static_cast<int64_t>(random() % 50) - 2);
    }));
  }
  return inputs;
}

// The inputs after the run, then the outputs.
Arrays run(const Executable& executable, const Graph& graph, Arrays arrays) {
  for (const Output& output : graph.outputs) arrays.emplace_back(graph[output.value].bytes());
  std::vector<std::byte*> starts;
  for (std::vector<std::byte>& array : arrays) starts.push_back(array.data());
  executable.run(std::span(starts).first(graph.inputs.size()), std::span(starts).subspan(graph.inputs.size()));
  return arrays;
}

constexpr auto kSettings = std::to_array<std::pair<int, Tuning>>({{1, kZen5Tuning},
                                                                  {3, kZen5Tuning},
                                                                  {2, kArmTuning},
                                                                  {1, kSapphireRapidsTuning},
                                                                  {3, kSapphireRapidsTuning},
                                                                  {2, kSkylakeTuning},
                                                                  {2, kIceLakeTuning}});

// Returns the features that the code used. Every instruction set is at least encoded.
std::set<std::string> expect_interpreters_bits(const Graph& graph, const Arrays& inputs) {
  const Arrays expected = run(*interpreter::compile(graph), graph, inputs);
  std::vector<std::string> features;
  for (const Isa isa : available_isas()) {
    for (const auto& [threads, tuning] : kSettings) {
      const Options options{.isa = isa, .threads = threads, .poison = std::byte{0xff}, .tuning = tuning};
      const Arrays actual = run(*compile(graph, options, &features), graph, inputs);
      for (size_t i = 0; i < expected.size(); ++i) {
        EXPECT_TRUE(actual[i] == expected[i])
            << name_of(isa) << ", " << threads << " threads, tuned for " << tuning.name << ", array " << i;
      }
    }
  }
  for (const Isa isa : kAllIsas) EXPECT_THAT(assembly(graph, {isa}), HasSubstr("ret"));
  return {features.begin(), features.end()};
}

std::vector<Bits> edge_values(DType type) {
  std::set<Bits> values;
  for (const double magnitude :
       {0.0,   0.5,     1.0,      1.5,     2.5,        7.0,    8.0,        31.0,   32.0, 64.0,  127.0,   128.0,
        255.5, 65520.0, 0x1p-149, 0x1p-25, 1 + 0x1p-8, 0x1p31, 0x1p32 + 1, 0x1p63, 1e30, 1e300, HUGE_VAL}) {
    values.insert({from_double(type, magnitude), from_double(type, -magnitude)});
  }
  if (is_float(type)) values.insert({canonical_nan(type), ~Bits{0} >> (64 - 8 * byte_size(type))});
  // Rounding this to f64 first, and then to f32, would go the wrong way.
  if (type == kI64) values.insert({(Bits{1} << 60) + (Bits{1} << 36) + 1, -(Bits{1} << 60) - (Bits{1} << 36) - 1});
  return {values.begin(), values.end()};
}

class EveryType : public ::testing::TestWithParam<DType> {};

TEST_P(EveryType, EveryElementwiseOpAgreesOnAllPairsOfEdgeValues) {
  const DType type = GetParam();
  const std::vector<Bits> values = edge_values(type);
  const auto count = std::ssize(values);
  Builder builder;
  const Value a = builder.input("a", type, {count * count});
  const Value b = builder.input("b", type, {count * count});
  const Value when = builder.input("when", DType::kBool, {count * count});
  for (const OpInfo& op : all_ops()) {
    if (!is_elementwise(op.op) || !contains(op.types, type) || op.rule == TypeRule::kCast) continue;
    std::vector<Operand> operands = {op.rule == TypeRule::kSelect ? when : a, b, a};
    operands.erase(operands.begin() + op.arity, operands.end());
    builder.output(std::string(op.name), elementwise(op.op, operands));
  }
  for (const DType to : kAllDTypes) {
    builder.output("convert", convert(a, to));
    if (byte_size(to) == byte_size(type) && to != DType::kBool && type != DType::kBool) {
      builder.output("bitcast", bitcast(a, to));
    }
  }
  if (contains(info(Op::kMin).types, type)) {
    for (const Bits bound : values) {
      for (const Op op : {Op::kMin, Op::kMax})
        builder.output("bound", elementwise(op, {a, builder.constant_bits(type, bound)}));
    }
  }
  expect_interpreters_bits(builder.graph(),
                           {array_of(type, count * count, [&](int64_t i) { return values[i / count]; }),
                            array_of(type, count * count, [&](int64_t i) { return values[i % count]; }),
                            array_of(DType::kBool, count * count, [](int64_t i) { return Bits{i % 3 == 0}; })});
}

TEST_P(EveryType, MovesEveryLengthOfTailWithAnyStride) {
  Builder builder;
  const Value x = builder.input("x", GetParam(), {200});
  for (int64_t length = 1; length <= 66; length += length < 18 ? 1 : 12) {
    builder.output("copied", slice(x, 0, 1, length));
    builder.output("reversed", slice(x, 0, 199, length, -3));
    for (const int step : {-1, 2, 5, 8}) {
      if (length * std::abs(step) <= 200)
        builder.output("picked", slice(x, 0, step < 0 ? length - 1 : 199 - step * (length - 1), length, step));
    }
    builder.output("spread", update(x, {{length}, {2}, 5}, slice(x, 0, 100, length)));
  }
  expect_interpreters_bits(builder.graph(), random_inputs(builder.graph()));
}

TEST_P(EveryType, InterleavesShortLastAxes) {
  Builder builder;
  for (const Dims& shape : {Dims{8, 2}, Dims{37, 3}, Dims{70, 7}, Dims{2, 21, 3, 3}}) {
    Dims planes = identity_permutation(rank_of(shape));
    move_axis(planes, rank_of(shape) - 1, 0);
    const Value x = builder.input("x", GetParam(), permuted(shape, planes));
    const Value when = builder.input("when", DType::kBool, shape);
    const Value y = builder.input("y", GetParam(), shape);
    builder.output("mixed", select(when, permute(x, inverse_permutation(planes)), y));
    builder.output("repeated", broadcast(slice(y, y.rank() - 1, 1, 1), shape));
  }
  const std::set<std::string> used = expect_interpreters_bits(builder.graph(), random_inputs(builder.graph()));
  if (!available_isas().empty()) {
    EXPECT_THAT(used, IsSupersetOf({"short axes", "interleaved store"}));
  }
}

TEST_P(EveryType, ScansGroupsOfEveryForm) {
  if (!contains(info(Op::kScan).types, GetParam())) return;
  Builder builder;
  for (const Dims& shape : {Dims{1, 1, 1}, Dims{70, 5, 1}, Dims{2, 897, 1}, Dims{2, 59, 17}, Dims{1, 9, 1100}}) {
    for (const Op combiner : {Op::kAdd, Op::kMul, Op::kMin, Op::kMax}) {
      if (contains(info(combiner).types, GetParam()))
        builder.output("y", scan(combiner, builder.input("x", GetParam(), shape), 1));
    }
  }
  expect_interpreters_bits(builder.graph(), random_inputs(builder.graph()));
}

INSTANTIATE_TEST_SUITE_P(Jit, EveryType, ::testing::ValuesIn(kAllDTypes),
                         [](const auto& test) { return std::string(name_of(test.param)); });

class Kernels : public ::testing::Test {
 protected:
  Value input(const Dims& shape, DType type = kF32) { return builder_.input("x", type, shape); }
  Value transposed(int64_t rows, int64_t columns) { return permute(input({columns, rows}), {1, 0}); }
  void output(Value value) { builder_.output("y", value); }

  void expect_agreement(const std::vector<std::string>& features) {
    const std::set<std::string> used = expect_interpreters_bits(builder_.graph(), random_inputs(builder_.graph()));
    if (!available_isas().empty()) {
      EXPECT_THAT(used, IsSupersetOf(features));
    }
  }

  Builder builder_;
};

class Tunings : public Kernels {
 protected:
  void SetUp() override {
    if (available_isas().empty()) GTEST_SKIP() << "the processor has no instruction set of the JIT";
  }

  // The fast paths of one tuning alone.
  std::vector<std::string> features_with(const Tuning& tuning) {
    std::vector<std::string> features;
    compile(builder_.graph(), {.isa = available_isas().back(), .tuning = tuning}, &features);
    return features;
  }
};

TEST_F(Kernels, MapsTransposeSpillAndWriteInPlace) {
  const Value x = input({130, 300});
  std::vector<Value> alive = {x};
  for (int i = 0; i < 40; ++i) alive.push_back(alive.back() * 0.9 + x);
  Value total = sin(transposed(130, 300) * 1e5);
  for (; !alive.empty(); alive.pop_back()) total = total * 0.5 + alive.back();
  builder_.write(0, Layout::row_major({130, 300}), total);
  expect_agreement({"threads", "tail", "strided load", "blocked", "in place", "rare branch", "fetched stream"});
}

TEST_F(Kernels, RarePathsNest) {
  const Value x = input({5, 300});
  const Value shared = x * 1e5;
  const Value inner = select_rare(x > 0.95, sin(shared), x);
  output(select_rare(x > 0.9, inner + log(x - 0.92), x));
  output(select_rare(x > 0.9, select_rare(x > 0.95, cos(shared), shared), -x));
  Value deep = x;
  for (int level = 9; level > 0; --level) deep = select_rare(x > level * 0.1, deep * x + 1, x);
  output(deep / reduce(Op::kAdd, deep, {1}, true));
  expect_agreement({"nested branch"});
}

TEST_F(Kernels, DivisionOfI64IsExactAroundTheLimitOfF64) {
  std::vector<Value> numbers;
  for (const int shift : {0, 1, 26, 50, 51, 52, 53, 62, 63}) {
    const Value near = (builder_.constant(kI64, 1) << shift) + (builder_.iota({16}, 0) / 6 - 1);
    // Whole vectors of each number too, since one large lane sends all of them the slow way.
    for (const Value each : {near, near - 1, broadcast(slice(near, 0, 0, 1), {16})})
      numbers.insert(numbers.end(), {each, -each});
  }
  const Value all = concatenate(numbers, 0);
  output(all / unsqueeze(all, 1));
  output(all % unsqueeze(all, 1));
  expect_agreement({"division of i64"});
}

TEST_F(Kernels, ShortAxesLeaveNoLanesEmpty) {
  output(tanh(sin(input({70, 5})) * input({70, 1})) + pow(input({70, 5}), input({5})));
  output(log(reduce(Op::kAdd, exp(input({130, 11})), {1})));
  output(reduce(Op::kAdd, input({2, 1100, 3}), {1}));
  output(input({2, 90, 5, 6}) - input({2, 1, 5, 1}));
  output(concatenate({exp(input({77, 1})), -input({77, 1}), abs(input({77, 1}))}, 1));
  for (const Op combiner : {Op::kAdd, Op::kMul, Op::kMin, Op::kMax}) {
    for (const int64_t length : {1, 2, 5, 8}) output(scan(combiner, input({41, length}), 1));
  }
  expect_agreement({"across short rows", "rows in lanes", "narrow columns", "merged lanes", "interleaved parts",
                    "written-out scan"});
}

TEST_F(Kernels, ThreadsDoNotShareTheCacheLinesOfANarrowScatter) {
  if (available_isas().empty()) GTEST_SKIP() << "the processor has no instruction set of the JIT";
  const Value index = broadcast(input({30'000, 1}, kI64), {30'000, 2});
  output(scatter(Op::kAdd, input({4096, 2}), index, input({30'000, 2}), 0));
  std::vector<KernelTime> kernels;
  compile(builder_.graph(), {.isa = available_isas().back(), .threads = 2, .times = &kernels});
  EXPECT_THAT(kernels.back().title, HasSubstr("scatter"));
  EXPECT_EQ(kernels.back().tasks, 1);
}

TEST_F(Kernels, BatchesOfSmallMatricesAreWrittenOut) {
  output(matmul(input({40, 5, 7}), input({40, 7, 19})));
  output(matmul(input({3, 11, 9, 16}, DType::kF64), permute(input({3, 11, 6, 16}, DType::kF64), {0, 1, 3, 2})));
  expect_agreement({"small matrices"});
}

TEST_F(Kernels, FewRowsOfF64AreStreamed) {
  for (const int64_t rows : {1, 2, 7}) {
    for (const int64_t depth : {16, 35, 1301})
      output(dot(input({rows, 1, depth}, DType::kF64), input({37, depth}, DType::kF64), 1));
  }
  expect_agreement({"streamed f64"});
}

TEST_F(Kernels, CopiesThatTransposeGoBySquares) {
  for (const DType type : {kF32, kI64}) {
    output(permute(input({3, 141, 263}, type), {0, 2, 1}));
    output(pad(permute(input({2, 19, 5, 7}, type), {0, 2, 3, 1}), {0, 1, 1, 0}, {0, 1, 1, 0}, 0));
  }
  EXPECT_THAT(assembly(builder_.graph(), {.isa = Isa::kAvx512, .tuning = kIceLakeTuning}), HasSubstr("vinsertf64x4"));
  expect_agreement({"transposition", "fetched next panel"});
}

TEST_F(Kernels, OnlyIntelsTranspositionOfShortRowsPrefetches) {
  output(permute(input({100, 90}), {1, 0}));
  EXPECT_THAT(assembly(builder_.graph(), {.tuning = kSapphireRapidsTuning}), HasSubstr("prefetch"));
  EXPECT_THAT(assembly(builder_.graph(), {.tuning = kZen5Tuning}), Not(HasSubstr("prefetch")));
}

TEST_F(Kernels, TransposedRowsThatShareCacheSetsGoInFlatBlocks) {
  for (const DType type : {kF32, kI64}) {
    output(permute(input({2, 2560, 37}, type), {0, 2, 1}));
    output(pad(permute(input({1021, 5}, type), {1, 0}), {0, 1}, {0, 2}, 0));
  }
  expect_agreement({"flat blocks"});
}

TEST_F(Kernels, LargePaddingFillsOnlyItsBorder) {
  output(pad(exp(input({3, 20, 9, 31})), {0, 1, 2, 0}, {0, 2, 1, 0}, -7));
  output(pad(permute(input({2, 70, 11, 13}), {0, 2, 3, 1}), {0, 0, 1, 0}, {0, 1, 0, 3}, 2) + 1);
  output(pad(input({20000}), {5}, {0}, 1));
  expect_agreement({"border only"});
}

TEST_F(Kernels, RowsSumInTheContractsOrder) {
  for (const int64_t length : {9, 32, 33, 1024, 1025, 5 * 1024 + 77}) {
    for (const DType type : {kF32, DType::kF64}) {
      const Value terms = exp(input({5, length}, type));
      output(terms / reduce(Op::kAdd, terms, {1}, true));
    }
  }
  output(reduce(Op::kAdd, input({70001}), {0}));
  expect_agreement({"row", "long row", "row cache"});
}

TEST_F(Kernels, ThePiecesOfALongSumComputeTheirOwnTerms) {
  const Value shared = input({2, 201, 201}) * 3;
  output(shared);
  output(reduce(Op::kAdd, tanh(shared - input({2, 1, 1})) * shared, {1, 2}));
  output(reduce(Op::kAdd, exp(input({201, 201}) + input({201})), {0, 1}));
  expect_agreement({"split row", "recomputed pieces"});
}

TEST_F(Kernels, AShortRowStaysInRegisters) {
  for (const DType type : {kF32, DType::kF64}) {
    for (const int64_t length : {9, 16, 17, 24, 31}) {
      const Value x = input({40, length}, type);
      const Value e = exp(x - reduce(Op::kMax, x, {1}, true));
      output(e / reduce(Op::kAdd, e, {1}, true));
      output(reduce(Op::kAdd, abs(x) * -0.0, {1}));
      output(reduce(Op::kMul, broadcast(input({40, 1}, type), x.shape()), {1}));
      output(reduce(Op::kMax, x > 7, {1}));
    }
  }
  expect_agreement({"short row"});
}

TEST_F(Kernels, ColumnsSumInTheContractsOrder) {
  for (const Dims& shape : {Dims{2, 33, 3}, Dims{1, 40, 2100}, Dims{3, 2 * 1024 + 5, 20}}) {
    output(reduce(Op::kAdd, input(shape), {1}));
  }
  output(reduce(Op::kAdd, reshape(input({40, 50, 1}) * input({40, 1, 90}), {40, 4500}), {0}));
  output(reduce(Op::kAdd, input({20, 33, 2}), {1}));
  const Value x = input({1100, 70});
  output(reduce(Op::kAdd, x * reduce(Op::kMax, x, {1}, true), {0}));
  output(reduce(Op::kMin, convert(x, DType::kI8), {0}));
  expect_agreement({"reduce", "column groups", "column blocks", "column batches", "rows and columns"});
}

TEST_F(Kernels, ShortReductionsAgreeWhenTooManyToWriteOut) {
  const Value x = input({32, 400});
  std::vector<Value> sums;
  sums.reserve(300);
  for (int64_t i = 0; i < 300; ++i) sums.push_back(reduce(Op::kAdd, slice(x, 1, i, 9), {0}));
  for (const int64_t length : {32, 31, 17, 9, 8, 5, 3, 2, 2, 2, 2}) {
    const Value part = slice(slice(x, 0, 0, length), 1, std::ssize(sums), 9);
    sums.push_back(reduce(Op::kAdd, part, {0}));
    sums.push_back(reduce(Op::kAdd, reshape(exp(part), {9, length}), {1}));
    sums.push_back(dot(permute(part, {1, 0}), permute(part, {1, 0}), 1));
  }
  output(concatenate(sums, 0));
  expect_agreement({"reduce", "row", "product"});
}

TEST_F(Kernels, ALoopReadsItsConstantsFromRegisters) {
  output(exp(input({1024})));
  const std::string listing = assembly(builder_.graph(), {Isa::kAvx512});
  const size_t loop = listing.find("L1:");
  EXPECT_THAT(listing.substr(0, loop), HasSubstr("[L0"));
  EXPECT_THAT(listing.substr(loop), ::testing::Not(HasSubstr("[L0")));
}

TEST_F(Kernels, OnlyThreadsThatHaveATaskGetScratch) {
  output(argsort(input({16000}), 0, false));
  for (const Isa isa : available_isas()) {
    EXPECT_EQ(compile(builder_.graph(), {isa, 64})->working_bytes(),
              compile(builder_.graph(), {isa, 1})->working_bytes());
  }
}

TEST_F(Kernels, ManyThreadsDoNotEachKeepACopyOfALargeResult) {
  const Value product = matmul(input({4096, 65536}), input({65536, 4096}));
  output(product);
  for (const Isa isa : available_isas()) {
    EXPECT_LT(compile(builder_.graph(), {isa, 64})->working_bytes(), 16 * product.count() * byte_size(kF32));
  }
}

TEST_F(Kernels, LargeKernelsSplitIntoManyTasks) {
  output(exp(input({3000, 1001})));
  output(reduce(Op::kAdd, input({3000, 1001}), {1}));
  output(reduce(Op::kAdd, input({4096, 1001}), {0}));
  for (const auto& [m, k, n] : {std::tuple{1024, 256, 1024}, {256, 1024, 1024}, {64, 50000, 64}, {5000, 300, 20}}) {
    output(matmul(input({m, k}), input({k, n})));
  }
  for (const Isa isa : kAllIsas) {
    for (const int threads : {2, 64}) {
      std::vector<KernelTime> kernels;
      for (const Tuning& tuning : {kZen5Tuning, kIceLakeTuning, kSapphireRapidsTuning}) {
        assembly(builder_.graph(), {.isa = isa, .threads = threads, .times = &kernels, .tuning = tuning});
      }
      ASSERT_EQ(kernels.size(), 3 * 7);
      for (const KernelTime& kernel : kernels) {
        EXPECT_GE(kernel.tasks, 64) << kernel.title << " on " << threads << " threads of " << name_of(isa);
      }
    }
  }
}

TEST_F(Kernels, AProductOfFewStripsHalvesItsBlocks) {
  output(tanh(matmul(input({20, 60}), input({60, 1900}))));
  expect_agreement({"halved blocks"});
}

TEST_F(Kernels, ThreadsShareUnequalBlocksByTheirColumns) {
  // Blocks of 64 and 80 columns on every instruction set.
  output(matmul(input({520, 256}, DType::kF64), input({256, 144}, DType::kF64)));
  expect_agreement({"weighed shares"});
}

TEST_F(Kernels, ProductsAgreeInEveryTransposition) {
  for (const auto& [m, k, n] : {std::tuple{67, 3 * 256 + 5, 83}, {1, 300, 70}, {13, 9, 1}, {5, 7 * 256, 17}}) {
    output(matmul(input({m, k}), input({k, n})));
    output(matmul(input({m, k}), transposed(k, n)));
    output(tanh(matmul(transposed(m, k), input({k, n}))));
    output(matmul(convert(transposed(m, k), DType::kF64), convert(transposed(k, n), DType::kF64)));
  }
  output(dot(input({3, 500}), input({3, 500}), 1));
  expect_agreement({"epilogue", "chunk tree", "packed rows", "unpacked columns", "pack by copy", "gathered steps",
                    "pack by transposing", "neared totals"});
}

TEST_F(Kernels, LargeOperandsAreFetchedAheadAndLargeIntermediatesHaveBlocks) {
  const Value hidden = tanh(matmul(transposed(130, 300), input({300, 270})) + input({130, 270}));
  output(matmul(hidden, transposed(270, 140)));
  expect_agreement({"lookahead", "large blocks"});
}

TEST_F(Kernels, AResultTakesTheMemoryOfAnIntermediateThatDiesInItsKernel) {
  const Value weights = exp(matmul(input({90, 40}), input({40, 70})));
  const Value mixed = matmul(weights, input({70, 40}));
  output(weights * matmul(mixed, input({40, 70})));
  expect_agreement({"in place", "over a dying buffer"});
}

TEST_F(Kernels, AFewElementsOfAFormulaAreGatheredWithBadIndicesToo) {
  const Value x = input({60, 40});
  output(gather(x - reduce(Op::kMax, x, {1}, true) + 1, input({60, 3}, kI64), 1));
  expect_agreement({"gather early"});
}

TEST_F(Kernels, ConvolutionsAreProductsOfWindows) {
  const Value image = pad(input({2, 30, 7, 33}), {0, 0, 1, 1}, {0, 0, 1, 1}, 0);
  const Dims strides = row_major_strides(image.shape());
  const Value windows =
      view(image, {{2, 1, 4, 17, 3, 3, 30}, {strides[0], 0, 2 * strides[2], 2, strides[2], 1, strides[1]}});
  const Value weights = reshape(permute(input({11, 30, 3, 3}), {0, 2, 3, 1}), {11, 1, 1, 3, 3, 30});
  output(dot(windows, weights, 3));
  expect_agreement({"depth table", "pack by transposing"});
}

TEST_F(Kernels, AConvolutionToFewChannelsSplitsItsImageIntoPlanes) {
  const Value image = input({2, 8, 50, 20});
  const Value windows = view(image, {{2, 6, 48, 1, 3, 3, 20}, {8000, 1000, 20, 0, 1000, 20, 1}});
  // Three channels fill enough of a vector of four lanes.
  for (const int64_t channels : {2, 3}) output(dot(windows, input({channels, 3, 3, 20}), 3));
  expect_agreement({"planes"});
}

TEST_F(Kernels, APaddedImageIsTransposedAsItIsPaddedAndFetchedAhead) {
  const Value image = pad(input({1, 32, 34, 34}), {0, 0, 1, 1}, {0, 0, 1, 1}, 3);
  const Value windows = view(image, {{34, 34, 1, 3, 3, 32}, {36, 1, 0, 36, 1, 36 * 36}});
  output(dot(windows, input({128, 3, 3, 32}), 3));
  expect_agreement({"transposing pad", "window fronts"});
}

Value reversed(Value x, int axis) { return slice(x, axis, x.size(axis) - 1, x.size(axis), -1); }

// [n, h, w, 1, 3, 3, channels], forwards as in a convolution or backwards as in its input's gradient.
Value padded_windows(Value x, int64_t direction) {
  const Value image = pad(x, {0, 1, 1, 0}, {0, 1, 1, 0}, 0);
  const Dims s = row_major_strides(image.shape());
  return view(image, {{x.size(0), x.size(1), x.size(2), 1, 3, 3, x.size(3)},
                      {s[0], s[1], s[2], 0, direction * s[1], direction * s[2], 1},
                      direction < 0 ? 2 * (s[1] + s[2]) : 0});
}

TEST_F(Kernels, TapsOfZerosAreSkipped) {
  for (const DType type : {kF32, DType::kF64}) {
    for (const int64_t channels : {19, 100, 256}) {
      const Value image = input({2, 3, 7, channels}, type);
      const Value weights = input({3, 3, channels, 33}, type);
      output(dot(padded_windows(image, 1), input({35, 3, 3, channels}, type), 3));
      output(tanh(dot(padded_windows(image, -1), permute(weights, {3, 0, 1, 2}), 3)));
    }
  }
  // Columns that a table walks, and taps that end within a run of unrolled steps.
  const Value turned = reversed(reversed(input({3, 3, 24, 33}), 0), 1);
  output(dot(padded_windows(input({1, 2, 2, 24}), 1), permute(turned, {3, 0, 1, 2}), 3));
  const Value column = pad(input({6, 4, 18}), {1, 1, 0}, {2, 0, 0}, 0);
  output(dot(view(column, {{6, 1, 4, 4, 18}, {90, 0, 90, 18, 1}}), input({32, 4, 4, 18}), 3));
  // Zeros that are no padding: most pixels, in all their channels, or all but a few elements.
  const Value weights = input({32, 3, 3, 40});
  const Value image = input({1, 9, 4, 40});
  output(dot(padded_windows(abs(image) * elementwise(Op::kMax, {input({1, 9, 4, 1}) - 2, 0}), 1), weights, 3));
  output(dot(padded_windows(elementwise(Op::kMax, {image - 7, 0}), 1), weights, 3));
  // Totals of -0 meet the last taps.
  output(dot(padded_windows(abs(image) * -1e-30, 1), abs(weights) * 1e-30, 3));
  expect_agreement({"zero taps"});
}

TEST_F(Kernels, PaddingTimesAWeightThatIsNotFiniteIsNaN) {
  constexpr int64_t kFilters = 300;
  constexpr int64_t kDepth = int64_t{9} * 72;
  output(dot(padded_windows(input({1, 4, 5, 72}), 1), input({kFilters, 3, 3, 72}), 3));
  const Graph& graph = builder_.graph();
  const size_t weights = graph.inputs[0].shape[0] == kFilters ? 0 : 1;
  for (const int64_t position : {int64_t{0}, 7 * kDepth + 200, 270 * kDepth + 500, kFilters * kDepth - 1}) {
    Arrays inputs = random_inputs(graph);
    store_bits(kF32, &inputs[weights][position * byte_size(kF32)], from_double(kF32, HUGE_VAL));
    expect_interpreters_bits(graph, inputs);
  }
  expect_agreement({"zero taps"});
}

TEST_F(Kernels, ASingleRowMayBeScatteredOverALargeArray) {
  output(dot(input({8, 4, 32}), slice(input({4, 20000}), 1, 0, 32), 2));
  expect_agreement({"depth table"});
}

TEST_F(Kernels, AWeightGradientFetchesItsImagesAhead) {
  const Value windows = padded_windows(input({2, 24, 24, 32}), 1);
  const Value gradient = input({2, 24, 24, 9, 1, 1, 1});
  const Dims order = {3, 4, 5, 6, 0, 1, 2};
  output(dot(permute(gradient, order), permute(windows, order), 3));
  expect_agreement({"fetched table"});
}

TEST_F(Kernels, RowsThatShareCacheSetsAreCopied) {
  for (const DType type : {kF32, DType::kF64}) {
    for (const int64_t depth : {256, 263, 512}) {
      for (const int64_t columns : {512, 520}) {
        output(matmul(slice(input({17, 512}, type), 1, 0, depth), input({depth, columns}, type)));
      }
    }
  }
  expect_agreement({"copied rows"});
}

TEST_F(Kernels, TallTilesAgreeAtEveryHeight) {
  for (const int64_t rows : {7, 13, 14, 15, 28, 29, 131}) {
    output(matmul(input({rows, 300}), input({300, 64})));
    output(matmul(slice(input({rows, 1024}), 1, 0, 263), transposed(263, 97)));
    output(tanh(matmul(transposed(rows, 300), input({300, 70}))));
  }
  const bool has_wide_tiles = std::ranges::count(available_isas(), Isa::kAvx512) > 0;
  expect_agreement({has_wide_tiles ? "tall tiles" : "product"});
}

TEST_F(Kernels, OnlyASapphireRapidsFoldsBroadcastsIntoItsTiles) {
  for (const DType type : {kF32, DType::kF64}) {
    for (const int64_t columns : {9, 16, 77}) output(matmul(input({29, 40}, type), input({40, columns}, type)));
  }
  const auto listing = [&](const Tuning& tuning) {
    return assembly(builder_.graph(), {.isa = Isa::kAvx512, .tuning = tuning});
  };
  EXPECT_THAT(listing(kSapphireRapidsTuning), AllOf(HasSubstr("{1to16}"), HasSubstr("{1to8}")));
  for (const Tuning& tuning : {kZen5Tuning, kSkylakeTuning, kIceLakeTuning}) {
    EXPECT_THAT(listing(tuning), Not(HasSubstr("{1to")));
  }
  expect_agreement({});
}

TEST_F(Kernels, AnIceLakesTilesStayWideBesideFewOrTransposedRows) {
  output(matmul(input({32, 40}), input({40, 64})));
  output(matmul(transposed(200, 40), input({40, 128})));
  for (const Tuning& tuning : {kZen5Tuning, kIceLakeTuning}) {
    const std::string listing = assembly(builder_.graph(), {.isa = Isa::kAvx512, .tuning = tuning});
    const auto count = [&](std::string_view name) { return std::ranges::distance(std::views::split(listing, name)); };
    const bool is_wide = count("vfmadd") > 3 * count("vbroadcastss");
    EXPECT_EQ(is_wide, tuning.name == kIceLakeTuning.name);
  }
  expect_agreement({});
}

TEST_F(Tunings, IntelsTilesFetchAtAnEvenPace) {
  for (const int64_t depth : {1, 3, 17, 40, 300})
    output(matmul(input({150, depth}), input({depth, 260})) + input({150, 260}));
  EXPECT_THAT(features_with(kIceLakeTuning), IsSupersetOf({"even pace", "fetched target"}));
  EXPECT_THAT(features_with(kZen5Tuning), AllOf(Contains("lookahead"), Not(Contains("even pace"))));
  expect_agreement({});
}

TEST_F(Kernels, AFactorMayRunBackwardsAlongEitherAxis) {
  for (const int axis : {0, 1}) {
    output(matmul(reversed(input({17, 512}), axis), input({512, 512})));
    output(matmul(input({40, 512}), reversed(input({512, 130}), axis)));
    output(matmul(reversed(transposed(40, 300), axis), reversed(transposed(300, 130), axis)));
  }
  expect_agreement({"product"});
}

TEST_F(Kernels, NarrowColumnsAreKeptForTheWholeDepth) {
  output(matmul(input({301, 3 * 256 + 9}), input({3 * 256 + 9, 40})));
  output(tanh(matmul(input({200, 600}), transposed(600, 33))));
  expect_agreement({"kept columns"});
}

TEST_F(Tunings, ABlockNarrowsToKeepItsWholeDepth) {
  output(matmul(input({20, 300}), input({300, 512})));
  EXPECT_THAT(features_with(kSapphireRapidsTuning), Contains("kept columns"));
  expect_agreement({});
}

TEST_F(Tunings, IntelsTilesPackEarlyWhereTheCacheHoldsTwoBlocks) {
  output(matmul(input({75, 3 * 256}), input({3 * 256, 500})));
  EXPECT_THAT(features_with(kSapphireRapidsTuning), Contains("early packing"));
  EXPECT_THAT(features_with(kIceLakeTuning), Contains("early packing"));
  EXPECT_THAT(features_with(kSkylakeTuning), Not(Contains("early packing")));
  expect_agreement({});
}

TEST_F(Tunings, TilesThatPackEarlyMayCopyTheirRows) {
  output(matmul(input({75, 1024}), input({1024, 500})));
  output(matmul(input({75, 768}, DType::kF64), input({768, 250}, DType::kF64)));
  EXPECT_THAT(features_with(kSapphireRapidsTuning), IsSupersetOf({"early packing", "copied rows"}));
  expect_agreement({});
}

TEST_F(Kernels, TilesPackAllOrPartOfTheNextChunk) {
  // From runs that pack a few of its steps to runs that begin with other work.
  for (const int64_t rows : {30, 77, 215}) output(matmul(transposed(rows, 2 * 256 + 7), input({2 * 256 + 7, 96})));
  // Blocks of unequal widths, and a last chunk of whole shares and a bit.
  output(tanh(matmul(input({36, 2 * 256 + 70}), input({2 * 256 + 70, 330}))));
  output(matmul(input({60, 512}, DType::kF64), reversed(input({512, 150}, DType::kF64), 0)));
  output(matmul(transposed(40, 9 * 256), input({9 * 256, 70})));
  expect_agreement({"early packing", "depth groups"});
}

TEST_F(Kernels, TilesPackTheNextBatchEvenIfItOverlaps) {
  constexpr int64_t kColumns = 80;
  for (const int64_t steps_apart : {1, 256}) {
    const Value stored = input({4 * steps_apart + 256, kColumns});
    output(matmul(input({5, 44, 256}), view(stored, {{5, 256, kColumns}, {steps_apart * kColumns, kColumns, 1}})));
  }
  expect_agreement({"early packing"});
}

TEST_F(Kernels, AFactorThatIsStridedBothWaysIsPackedByLanes) {
  output(matmul(input({20, 50}), view(input({50, 70, 3}), {{50, 70}, {210, 3}})));
  expect_agreement({"pack by lanes"});
}

TEST_F(Kernels, ADeepProductIsSharedAlongItsDepth) {
  for (const int64_t depth : {1025, 2560, 9000}) output(tanh(matmul(input({13, depth}), input({depth, 21}))));
  output(matmul(input({3, 70000}), input({70000, 2})));
  expect_agreement({"depth groups"});
}

TEST_F(Kernels, ADepthwiseGradientRunsAlongTheChannels) {
  const Value windows = view(input({2, 43, 14, 14}), {{43, 3, 3, 2, 12, 12}, {196, 14, 1, 43 * 196, 14, 1}});
  output(dot(windows, permute(input({2, 43, 1, 1, 12, 12}), {1, 2, 3, 0, 4, 5}), 3));
  expect_agreement({"lanewise"});
}

TEST_F(Kernels, AProductThatUnderflowsIsPositiveZero) {
  output(matmul(abs(input({8, 20})) * -1e-30, abs(input({20, 16})) * 1e-30));
  for (const Isa isa : available_isas()) {
    const Graph& graph = builder_.graph();
    EXPECT_THAT(run(*compile(graph, {isa}), graph, random_inputs(graph)).back(), ::testing::Each(std::byte{0}));
  }
}

TEST_F(Kernels, AProductStoresEveryClassOfValueAsTheInterpreterDoes) {
  Arrays inputs;
  for (const DType type : {kF32, DType::kF64}) {
    std::vector<Bits> values = edge_values(type);
    const Bits infinity = from_double(type, HUGE_VAL);
    values.insert(values.end(), {1, infinity + 1});
    const auto count = std::ssize(values);
    const Value left = input({count, 40}, type);
    output(matmul(left, input({40, count}, type)));
    // The other steps add -0, which changes no total.
    inputs.push_back(array_of(type, count * 40, [&](int64_t i) { return i % 40 == 0 ? values[i / 40] : 0; }));
    inputs.push_back(
        array_of(type, count * 40, [&](int64_t i) { return i < count ? values[i] : from_double(type, -0.0); }));
  }
  EXPECT_THAT(assembly(builder_.graph(), {Isa::kAvx512}), AllOf(HasSubstr("vfixupimmps"), HasSubstr("vfixupimmpd")));
  expect_interpreters_bits(builder_.graph(), inputs);
}

TEST_F(Kernels, IndicesMayRepeatOrBeOutOfRange) {
  const Value table = input({40, 70});
  for (const Value index : {broadcast(input({300, 1}, kI64), {300, 70}), input({300, 70}, kI64)}) {
    output(gather(table, index, 0));
    for (const Op combiner : {Op::kAdd, Op::kCopy}) output(scatter(combiner, table, index, input({300, 70}), 0));
  }
  for (int twice = 0; twice < 2; ++twice) output(scatter(Op::kAdd, input({40}), input({1000}, kI64), input({1000}), 0));
  expect_agreement({"scatter", "uniform index", "lane index", "shared code"});
}

TEST_F(Kernels, ScansAndSortsGoAlongAnyAxis) {
  for (const int axis : {0, 1}) {
    output(scan(Op::kAdd, input({21, 301}), axis));
    output(argsort(input({21, 301}, DType::kI8), axis, axis == 0));
  }
  expect_agreement({"scan", "sort"});
}

TEST_F(Kernels, ThreadsShareTheLinesOfALongScan) {
  output(scan(Op::kAdd, input({70'001}) * 3, 0));
  output(scan(Op::kAdd, input({9001, 5}), 0));
  expect_agreement({"threads share a scan", "scan of several groups", "scan of columns", "scan in vectors"});
}

// Keys so wide lose their last bits beside an index, and those are all that most of them differ in.
TEST_F(Kernels, WideKeysThatTieInTheirLeadingBitsAreSortedAgain) {
  for (const Dims& shape : {Dims{3, 9}, Dims{3, 700}, Dims{700, 3}, Dims{1, 20'000}}) {
    const Value keys = (input(shape, kI64) << 58) + input(shape, kI64);
    const int axis = shape[0] > shape[1] ? 0 : 1;
    output(argsort(keys, axis, false));
    output(slice(argsort(keys, axis, true), axis, 1, 4));
    output(slice(argsort(keys ^ 1, axis, false), axis, shape[axis] / 2, 1));
  }
  expect_agreement({"radix sort", "selection", "threads share a sort"});
}

TEST_F(Kernels, ASelectionTakesKeysThatKeepImproving) {
  const Value rising = builder_.iota({2, 1000}, 1) >> 1;
  for (const int64_t wanted : {1, 4, 5, 125}) output(slice(argsort(rising + wanted, 1, true), 1, 0, wanted));
  expect_agreement({"selection"});
}

TEST_F(Kernels, ColumnsWithAShortLastAxisSumInFullVectors) {
  for (const Dims& shape : {Dims{100, 21, 3}, Dims{40, 1100, 2}})
    output(reduce(Op::kAdd, input(shape) * input({shape[0], shape[1], 1}), {0}));
  expect_agreement({"short axes", "shuffled load", "interleaved store", "column blocks"});
}

TEST_F(Kernels, RowsThatShareTheirIndicesAreTurnedToScatter) {
  const Value index = broadcast(input({90}, kI64), {3, 50, 90});
  output(scatter(Op::kAdd, builder_.constant(kF32, 0, {3, 50, 40}), index, input({3, 50, 90}) * 2, 2));
  expect_agreement({"turned scatter", "uniform index"});
}

TEST_F(Kernels, PartsOfASumKeepTheSignsOfZerosAndQuietTheirNaNs) {
  const auto part = [&](int64_t first, int64_t count) {
    return pad(input({3, count}), {0, first}, {0, 12 - first - count}, 0);
  };
  output(part(0, 4) + part(4, 4) + part(8, 4));
  output(part(0, 4) + part(1, 4) + part(2, 4));
  output(part(0, 4) + part(2, 4) + part(3, 4) + part(4, 4) + part(5, 4));
  output(input({3, 12}) + part(0, 4) + part(6, 2) + input({3, 12}) + part(1, 6));
  for (const Bits bits : {Bits{0x80000000}, Bits{0xffc00001}}) {
    Arrays inputs;
    for (const Input& each : builder_.graph().inputs)
      inputs.push_back(array_of(kF32, element_count(each.shape), [&](int64_t) { return bits; }));
    expect_interpreters_bits(builder_.graph(), inputs);
  }
  expect_agreement({"added part"});
}

TEST_F(Kernels, TheFirstFailedCheckIsTheError) {
  const Value index = input({100}, kI64);
  builder_.check(index > 1000, index, "never");
  builder_.check(index < 0, index, "first {}");
  builder_.check(index > 0, index, "second");
  const Graph& graph = builder_.graph();
  for (const Isa isa : available_isas()) {
    EXPECT_THAT([&] { run(*compile(graph, {isa}), graph, random_inputs(graph)); }, ThrowsMessage<Error>("first -1"));
  }
}

TEST_F(Kernels, ThreadsMayRunOneExecutableAtOnce) {
  const Value x = input({200, 200});
  output(reduce(Op::kAdd, matmul(tanh(x), x), {0}));
  const Graph& graph = builder_.graph();
  const Arrays inputs = random_inputs(graph);
  for (const Isa isa : available_isas()) {
    const std::unique_ptr<Executable> executable = compile(graph, {isa, 3});
    const Arrays expected = run(*executable, graph, inputs);
    std::vector<std::jthread> callers(4);
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        for (int i = 0; i < 20; ++i) EXPECT_TRUE(run(*executable, graph, inputs) == expected);
      });
    }
  }
}

TEST_F(Kernels, TheAssemblyNamesItsSources) {
  const Value x = input({64});
  builder_.begin_source({.name = "aot0_mul"});
  output(x * x);
  EXPECT_THAT(assembly(builder_.graph(), {Isa::kAvx2}), HasSubstr("# aot0_mul"));
  EXPECT_THAT(assembly(builder_.graph(), {Isa::kAvx2}), HasSubstr("vmulps ymm"));
  EXPECT_THAT(assembly(builder_.graph(), {Isa::kAvx512}), HasSubstr("vmulps zmm"));
  EXPECT_THAT(assembly(builder_.graph(), {Isa::kNeon}), HasSubstr("fmul v"));
}

}  // namespace
}  // namespace isograd::jit
