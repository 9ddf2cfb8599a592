#include "runtime/function.h"

#include <gmock/gmock.h>

#include <thread>

#include "base/error.h"
#include "frontend/fx/parse.h"
#include "ir/math/scalar.h"

namespace isograd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

HostTensor floats(const std::vector<double>& values) {
  HostTensor tensor = HostTensor::allocate(DType::kF32, {std::ssize(values)});
  for (int i = 0; i < std::ssize(values); ++i) {
    store_bits(DType::kF32, tensor.address(i), from_double(DType::kF32, values[i]));
  }
  return tensor;
}

HostTensor part(const HostTensor& whole, int64_t offset, int64_t count) {
  return {whole.dtype(), {{count}, {1}, offset}, whole.storage()};
}

std::vector<double> values_of(const Datum& datum) {
  const auto& tensor = std::get<HostTensor>(datum.value);
  std::vector<double> values(tensor.count());
  for (int64_t i = 0; i < tensor.count(); ++i) values[i] = to_double(tensor.dtype(), tensor.at(i));
  return values;
}

// A line's "aten." stands for "torch.ops.aten.". Calls of `hook` are the host's.
Function function_of(const std::string& parameters, const std::vector<std::string>& lines) {
  std::string text = "def forward(self, " + parameters + "):\n";
  for (std::string line : lines) {
    if (const size_t at = line.find("= aten."); at != std::string::npos) line.insert(at + 2, "torch.ops.");
    text += "    " + line + "\n";
  }
  return Function(parse_fx(text, "test.fx"), [](const CapturedNode& node) { return node.target == "hook"; });
}

struct TestHost : Host {
  Datum call(int /*index*/, const CapturedNode& /*node*/, Data args) override { return hook(std::move(args)); }
  void set_gradient(int input, const HostTensor& gradient) override { gradients.emplace(input, Datum{gradient}); }
  uint64_t random_key() override { return ++keys * 0x9e3779b97f4a7c15; }

  int keys = 0;
  std::function<Datum(Data)> hook;
  std::map<int, Datum> gradients;
};

class FunctionTest : public testing::TestWithParam<const char*> {
 protected:
  Data call(const Function& function, Data inputs) { return function.call(std::move(inputs), backend_, host_); }

  const BackendChoice backend_ = resolve({GetParam()});
  TestHost host_;
};

INSTANTIATE_TEST_SUITE_P(, FunctionTest, testing::Values("interpreter", "jit"));

TEST_P(FunctionTest, AViewOfAnotherTypeSharesItsMemory) {
  const Function clear_signs =
      function_of("x", {"y = aten.neg.default(x)", "halves = aten.view.dtype(y, torch.int16)",
                        "high = aten.slice.Tensor(halves, 0, 1, 4, 2)", "z = aten.bitwise_and_.Scalar(high, 32767)",
                        "pairs = aten.view.dtype(x, torch.int64)", "last = aten.select.int(pairs, 0, 1)",
                        "w = aten.zero_.default(last)", "return (y, halves, pairs)"});
  const HostTensor x = floats({1, 2, 3, 4});
  const Data results = call(clear_signs, {{x}});
  EXPECT_THAT(values_of(results[0]), ElementsAre(1, 2, -3, -4));
  EXPECT_THAT(values_of({x}), ElementsAre(1, 2, 0, 0));
  EXPECT_EQ(std::get<HostTensor>(results[1].value).storage(), std::get<HostTensor>(results[0].value).storage());
  EXPECT_EQ(std::get<HostTensor>(results[2].value).storage(), x.storage());
}

TEST_P(FunctionTest, InputsOfSeveralTypesMayOverlap) {
  const Function clear =
      function_of("x, pair", {"z = aten.zero_.default(pair)", "y = aten.add.Tensor(x, 1)", "return (y,)"});
  const HostTensor x = floats({1, 2, 3, 4, 5});
  const HostTensor pair(DType::kI64, {{1}, {1}, 1}, x.storage());
  EXPECT_THAT(values_of(call(clear, {{part(x, 1, 4)}, {pair}})[0]), ElementsAre(3, 1, 1, 6));
  EXPECT_THAT(values_of({x}), ElementsAre(1, 2, 0, 0, 5));
}

TEST_P(FunctionTest, AFailedCheckStopsWritesAndHostCalls) {
  const Function step = function_of("w, index", {"old = aten.index_select.default(w, 0, index)",
                                                 "new = aten.add_.Tensor(w, 1)", "seen = hook(old)", "return (seen,)"});
  host_.hook = [](const Data&) -> Datum { fail("the hook ran"); };
  const HostTensor weights = floats({1, 2});
  const HostTensor index = HostTensor::from_bits(DType::kI64, {1}, std::vector<Bits>{7});
  EXPECT_THAT([&] { call(step, {{weights}, {index}}); },
              testing::Throws<Error>(testing::Property(&Error::kind, Error::Kind::kIndex)));
  EXPECT_THAT(values_of({weights}), ElementsAre(1, 2));
}

TEST_P(FunctionTest, CompilesAgainForANewSizeButNotForANewOffsetOrOperand) {
  const Function scale = function_of("x, k", {"y = aten.mul.Tensor(x, k)", "return (y,)"});
  const HostTensor x = floats({1, 2, 3, 4});
  EXPECT_THAT(values_of(call(scale, {{part(x, 0, 2)}, {0.5}})[0]), ElementsAre(0.5, 1));
  EXPECT_THAT(values_of(call(scale, {{part(x, 2, 2)}, {3.0}})[0]), ElementsAre(9, 12));
  EXPECT_EQ(scale.compile_count(), 1);
  EXPECT_THAT(values_of(call(scale, {{part(x, 1, 3)}, {3.0}})[0]), ElementsAre(6, 9, 12));
  EXPECT_EQ(scale.compile_count(), 2);
}

TEST_P(FunctionTest, PinsANumberThatIsASize) {
  const Function head = function_of("x, n", {"y = aten.slice.Tensor(x, 0, 0, n)", "m = n + 1", "return (y, m)"});
  const HostTensor x = floats({1, 2, 3});
  for (const int64_t n : {1, 2, 1}) {
    const Data results = call(head, {{x}, {n}});
    EXPECT_EQ(values_of(results[0]).size(), n);
    EXPECT_EQ(std::get<HostTensor>(results[0].value).storage(), x.storage());
    EXPECT_EQ(std::get<int64_t>(results[1].value), n + 1);
  }
  EXPECT_EQ(head.compile_count(), 2);
}

TEST_P(FunctionTest, SeesAWriteThroughAnotherInputOnlyWhereTheyOverlap) {
  const Function both =
      function_of("a, b", {"c = aten.add_.Tensor(a, 10)", "d = aten.neg.default(b)", "return (d, b)"});
  for (const auto& [offset, expected] : {std::pair(3, std::vector{-4.0, -5.0}), {1, {-12, -3}}, {0, {-11, -12}}}) {
    const HostTensor x = floats({1, 2, 3, 4, 5});
    // Another's memory comes with a Storage for each tensor.
    const HostTensor b(DType::kF32, Layout::row_major({2}), std::make_shared<Storage>(x.address(offset), 8, nullptr));
    const Data results = call(both, {{part(x, 0, 2)}, {b}});
    EXPECT_EQ(values_of(results[0]), expected);
    EXPECT_EQ(values_of(results[1]), values_of({b}));
    EXPECT_THAT(values_of({x}), ElementsAre(11, 12, 3, 4, 5));
  }
}

TEST_P(FunctionTest, AsStridedCountsFromTheStartOfTheStorage) {
  const Function first = function_of("x", {"y = aten.as_strided.default(x, [2], [1], 0)", "return (y,)"});
  EXPECT_THAT(values_of(call(first, {{part(floats({1, 2, 3}), 2, 1)}})[0]), ElementsAre(1, 2));
}

TEST_P(FunctionTest, AsStridedOnAResultLeavesTheInputsOffsetFree) {
  const Function last =
      function_of("x", {"y = aten.neg.default(x)", "z = aten.as_strided.default(y, [1], [1], 1)", "return (z,)"});
  const HostTensor x = floats({1, 2, 3});
  EXPECT_THAT(values_of(call(last, {{part(x, 0, 2)}})[0]), ElementsAre(-2));
  EXPECT_THAT(values_of(call(last, {{part(x, 1, 2)}})[0]), ElementsAre(-3));
  EXPECT_EQ(last.compile_count(), 1);
}

TEST_P(FunctionTest, AnAnnotatedIntegerThatIsOnlyAnOperandCostsNoCompile) {
  const Function scale = function_of("x, n: \"Sym(s0)\"", {"y = aten.mul.Tensor(x, n)", "return (y,)"});
  for (const int64_t n : {2, 3, 4}) EXPECT_THAT(values_of(call(scale, {{floats({5})}, {n}})[0]), ElementsAre(5 * n));
  EXPECT_EQ(scale.compile_count(), 1);
}

TEST_P(FunctionTest, CutsWhereAValueBecomesASize) {
  std::vector<std::string> lines;
  for (int i = 0; i < 20; ++i) {
    lines.push_back(cat("y", i, " = aten.sub.Tensor(x", i, ", 1)"));
    lines.push_back(cat("m", i, " = aten.gt.Scalar(y", i, ", 0)"));
    lines.push_back(cat("x", i + 1, " = aten.masked_select.default(y", i, ", m", i, ")"));
  }
  lines.emplace_back("return (x20,)");
  const Function survivors = function_of("x0", lines);
  EXPECT_THAT(values_of(call(survivors, {{floats({22, 3, 21, 15})}})[0]), ElementsAre(2, 1));
  const int64_t compiles = survivors.compile_count();
  EXPECT_THAT(values_of(call(survivors, {{floats({3, 15, 30, 40})}})[0]), ElementsAre(10, 20));
  EXPECT_EQ(survivors.compile_count(), compiles);
  EXPECT_THAT(values_of(call(survivors, {{floats({1, 1, 1, 25})}})[0]), ElementsAre(5));
}

TEST_P(FunctionTest, ARecomputedRandomOperatorTakesItsSavedKey) {
  const Function twice =
      function_of("x", {"s = torch.ops.higher_order.run_and_save_rng_state(torch.ops.aten.rand_like.default, x)",
                        "state = s[0]", "a = s[1]", "b = aten.rand_like.default(x)",
                        "c = torch.ops.higher_order.run_with_rng_state(state, torch.ops.aten.rand_like.default, x)",
                        "return (a, b, c)"});
  const Data results = call(twice, {{floats({0, 0, 0})}});
  EXPECT_EQ(host_.keys, 2);
  EXPECT_NE(values_of(results[0]), values_of(results[1]));
  EXPECT_EQ(values_of(results[0]), values_of(results[2]));
}

TEST_P(FunctionTest, TheHostSeesEarlierWorkAndLaterWorkSeesItsWrites) {
  const Function hooked =
      function_of("x, h", {"y = aten.add.Tensor(x, 1)", "v = aten.slice.Tensor(y, 0, 1, 2)",
                           "g = torch__dynamo_external_utils_call_accumulate_grad(x, y, False)", "pair = hook(h, v)",
                           "z = aten.mul.Tensor(y, 2)", "k = pair[1]", "w = aten.add.Tensor(z, k)", "return (w,)"});
  const auto object = std::make_shared<int>();
  host_.hook = [&](const Data& args) {
    EXPECT_EQ(std::get<Handle>(args[0].value).object, object);
    EXPECT_THAT(values_of(host_.gradients.at(0)), ElementsAre(2, 3));
    const auto& view = std::get<HostTensor>(args[1].value);
    store_bits(DType::kF32, view.address(view.layout().offset), from_double(DType::kF32, 50));
    return Datum{Data{{}, {0.5}}};
  };
  EXPECT_THAT(values_of(call(hooked, {{floats({1, 2})}, {Handle{object}}})[0]), ElementsAre(4.5, 100.5));
  EXPECT_EQ(hooked.compile_count(), 2);
}

TEST_P(FunctionTest, DropsAValueAfterItsLastUse) {
  const Function hooked = function_of("x", {"y = aten.neg.default(x)", "z = hook()", "return (y,)"});
  Data inputs;
  inputs.push_back({floats({1})});
  const std::weak_ptr<Storage> storage = std::get<HostTensor>(inputs[0].value).storage();
  bool was_dropped = false;
  host_.hook = [&](const Data&) { return Datum{was_dropped = storage.expired()}; };
  call(hooked, std::move(inputs));
  EXPECT_TRUE(was_dropped);
}

TEST(Function, DropsALargeInputBeforeItMakesALaterResult) {
  struct Observer : Host {
    std::shared_ptr<Storage> allocate(int64_t /*bytes*/) override {
      alive_at_results.push_back(!input.expired());
      return nullptr;
    }
    void release_dropped() override { ++releases; }

    std::weak_ptr<Storage> input;
    std::vector<bool> alive_at_results;
    int releases = 0;
  };
  constexpr int64_t kCount = 1 << 18;
  for (const bool returns_view : {false, true}) {
    const Function doubled =
        function_of("x", {"y = aten.add.Tensor(x, x)", "z = aten.exp.default(y)", "r = aten.flip.default(z, [0])",
                          "s = aten.sub.Tensor(r, z)", "v = aten.slice.Tensor(x, 0, 0, 2)",
                          returns_view ? "return (s, v)" : "return (s,)"});
    Data inputs;
    inputs.push_back({floats(std::vector<double>(kCount, 3))});
    Observer host;
    host.input = std::get<HostTensor>(inputs[0].value).storage();
    const Data results = doubled.call(std::move(inputs), resolve({"jit"}), host);
    EXPECT_EQ(values_of(results[0]), std::vector<double>(kCount, 0));
    EXPECT_THAT(host.alive_at_results, ElementsAre(returns_view));
    EXPECT_EQ(host.releases, returns_view ? 0 : 1);
  }
}

TEST_P(FunctionTest, StaysUsableAfterAnError) {
  const Function product = function_of("a, b", {"c = aten.add.Tensor(a, b)", "return (c,)"});
  EXPECT_THAT([&] { call(product, {{floats({1, 2})}, {floats({1, 2, 3})}}); },
              ThrowsMessage<Error>(HasSubstr("test.fx:2: c = ")));
  EXPECT_THAT([&] { call(product, {{floats({1})}}); }, ThrowsMessage<Error>(HasSubstr("takes 2 inputs, not 1")));
  EXPECT_THAT(values_of(call(product, {{floats({1})}, {floats({2})}})[0]), ElementsAre(3));
}

TEST_P(FunctionTest, ForgetsTheLeastRecentlyUsedProgram) {
  const Function negate = function_of("x", {"y = aten.neg.default(x)", "return (y,)"});
  const HostTensor x = floats(std::vector<double>(600));
  for (int64_t count = 1; count <= 600; ++count) {
    call(negate, {{part(x, 0, count)}});
    call(negate, {{part(x, 0, 1)}});
  }
  EXPECT_EQ(negate.compile_count(), 600);
  call(negate, {{part(x, 0, 2)}});
  EXPECT_EQ(negate.compile_count(), 601);
}

TEST_P(FunctionTest, KeepsAsManyProgramsAsItIsAskedTo) {
  const Function plain = function_of("x", {"y = aten.neg.default(x)", "return (y,)"});
  const Function negate(plain.graph(), {}, compile, 520);
  const HostTensor x = floats(std::vector<double>(520));
  for (int64_t count = 1; count <= 520; ++count) call(negate, {{part(x, 0, count)}});
  call(negate, {{part(x, 0, 1)}});
  EXPECT_EQ(negate.compile_count(), 520);
}

TEST_P(FunctionTest, RunsOnSeveralThreadsAtOnce) {
  const Function total = function_of("x, k", {"y = aten.mul.Tensor(x, k)", "s = aten.sum.default(y)", "return (s,)"});
  const HostTensor ones = floats(std::vector<double>(20, 1));
  std::vector<std::jthread> threads(4);
  for (int k = 0; k < 4; ++k) {
    threads[k] = std::jthread([&, k] {
      for (int64_t count = 1; count <= 20; ++count) {
        EXPECT_THAT(values_of(call(total, {{part(ones, 0, count)}, {1.0 * k}})[0]), ElementsAre(count * k));
      }
    });
  }
}

}  // namespace
}  // namespace isograd
