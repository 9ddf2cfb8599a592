// The back end under emulation: shapes that the fuzzer seldom reaches, and what the runtime promises.
#include "cuda/backend.h"

#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "base/error.h"
#include "cuda/emulator/emulator.h"
#include "interpreter/interpreter.h"
#include "ir/builder.h"
#include "ir/math/scalar.h"

namespace isograd::cuda {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Arrays = std::vector<std::vector<std::byte>>;
using Formula = std::function<Value(Builder&)>;

Graph graph_of(const Formula& formula) {
  Builder builder;
  builder.output("result", formula(builder));
  return builder.finish();
}

Value floats(Builder& builder, const Dims& shape, DType dtype = DType::kF32) {
  return builder.input(cat("x", builder.graph().inputs.size()), dtype, shape);
}

Value product(Builder& builder, int64_t rows, int64_t depth, int64_t columns, DType dtype = DType::kF32) {
  const Value a = floats(builder, {rows, 1, depth}, dtype);
  return dot(a, permute(floats(builder, {depth, 1, columns}, dtype), {1, 2, 0}), 1);
}

Value centred(Value x) { return x - reduce(Op::kAdd, x, {1}, true) * (1.0 / static_cast<double>(x.size(1))); }

// Floats are in [-1, 1), and integers in [-2, 60).
Arrays inputs_of(const Graph& graph) {
  std::mt19937 random(1);
  Arrays inputs;
  inputs.reserve(graph.inputs.size());
  for (const Input& input : graph.inputs) {
    auto& bytes = inputs.emplace_back(element_count(input.shape) * byte_size(input.dtype));
    for (size_t at = 0; at < bytes.size(); at += byte_size(input.dtype)) {
      const double unit = static_cast<double>(random()) * 0x1p-32;
      store_bits(input.dtype, &bytes[at],
                 from_double(input.dtype, is_float(input.dtype) ? 2 * unit - 1 : 63 * unit - 3));
    }
  }
  return inputs;
}

std::vector<std::byte> result_of(const Executable& executable, const Graph& graph, Arrays inputs) {
  std::vector<std::byte> result(graph[graph.outputs[0].value].bytes());
  std::vector<std::byte*> pointers(inputs.size());
  std::ranges::transform(inputs, pointers.begin(), [](auto& bytes) { return bytes.data(); });
  executable.run(pointers, std::array{result.data()});
  return result;
}

bool agrees(const Executable& executable, const Graph& graph) {
  const Arrays inputs = inputs_of(graph);
  return result_of(executable, graph, inputs) == result_of(*interpreter::compile(graph), graph, inputs);
}

// The first factor is dense along the depth, and the second across it.
Value half_product(Builder& b, int64_t rows, int64_t depth, int64_t columns) {
  const Value left = convert(b.input("left", DType::kBF16, {rows, 1, depth}), DType::kF32);
  const Value right = convert(b.input("right", DType::kF16, {1, depth, columns}), DType::kF32);
  return dot(left, permute(right, {0, 2, 1}), 1);
}

Value byte_product(Builder& b, int64_t rows, int64_t depth, int64_t columns) {
  const Value left = b.input("left", DType::kI8, {rows, 1, depth});
  const Value total = dot(left, b.input("right", DType::kI8, {1, columns, depth}), 1, DType::kI32);
  return convert(total, DType::kF32) * floats(b, {columns});
}

struct Path {
  const char* feature;
  Formula formula;
  Hardware hardware;
};

std::vector<Path> paths() {
  return {
      {"large tile", [](Builder& b) { return product(b, 128, 776, 252); }, {1}},
      {"large tile", [](Builder& b) { return product(b, 127, 259, 125) * floats(b, {125}); }, {1}},
      {"small tile", [](Builder& b) { return tanh(product(b, 127, 259, 125)); }, {1}},
      {"last wave spread", [](Builder& b) { return product(b, 380, 200, 128); }, {1}},
      {"totals in global memory", [](Builder& b) { return product(b, 128, 1300, 128); }, {1}},
      {"totals in global memory", [](Builder& b) { return product(b, 128, 1800, 256); }, {1}},
      {"large tile", [](Builder& b) { return product(b, 256, 520, 128); }, {1, false, 64 << 10}},
      {"warpgroup tile", [](Builder& b) { return byte_product(b, 130, 400, 70); }},
      {"wide warpgroup tile",
       [](Builder& b) { return byte_product(b, 2, 4112, 780); },
       {.multiprocessors = 1, .most_thin_lines = 0}},
      {"large integer tile", [](Builder& b) { return byte_product(b, 70, 48, 68); }, {1, false}},
      {"small integer tile", [](Builder& b) { return byte_product(b, 70, 48, 68); }, {1, false, 64 << 10}},
      {"product chunk tree", [](Builder& b) { return product(b, 60, 1800, 62, DType::kF64); }, {1}},
      {"split depth", [](Builder& b) { return exp(product(b, 9, 9000, 12) * 0.01); }},
      {"untiled product", [](Builder& b) { return product(b, 1, 1500, 1100); }, {1}},
      {"half factor", [](Builder& b) { return half_product(b, 128, 520, 132); }, {1}},
      {"half factor", [](Builder& b) { return half_product(b, 33, 259, 17); }},
      {"half factor", [](Builder& b) { return half_product(b, 1, 1500, 40); }},
      {"rows in registers", [](Builder& b) { return centred(floats(b, {3, 32000})); }, {1}},
      {"rows in registers", [](Builder& b) { return centred(exp(floats(b, {5, 768}))); }},
      {"warps share a row", [](Builder& b) { return centred(floats(b, {3, 3072})); }},
      {"warps share a row", [](Builder& b) { return centred(floats(b, {3, 5000})); }},
      {"rows share a warp", [](Builder& b) { return centred(floats(b, {7, 100})); }},
      {"runs of chunks", [](Builder& b) { return reduce(Op::kAdd, floats(b, {32, 70000}), {1}); }, {1}},
      {"blocks share a row", [](Builder& b) { return centred(centred(floats(b, {32, 33000})) * 3.0); }},
      {"blocks share a row", [](Builder& b) { return reduce(Op::kAdd, floats(b, {1'100'000}), {0}); }},
      {"fold", [](Builder& b) { return reduce(Op::kAdd, floats(b, {34000, 4}), {0}); }},
      {"rows and columns apart", [](Builder& b) { return reduce(Op::kAdd, centred(floats(b, {1100, 40})), {0}); }},
      {"transposing map", [](Builder& b) { return permute(floats(b, {44, 37}), {1, 0}); }},
      {"scan totals", [](Builder& b) { return scan(Op::kAdd, floats(b, {2, 9001, 3}), 1); }},
      {"long runs of an index",
       [](Builder& b) {
         const Value index = broadcast(b.input("index", DType::kI64, {3000, 1}), {3000, 2});
         return scatter(Op::kAdd, floats(b, {50, 2}), index, floats(b, {3000, 2}), 0);
       }},
      {"lines share a sort",
       [](Builder& b) {
         const Value index = broadcast(b.input("index", DType::kI64, {3000, 1}), {3000, 5});
         return scatter(Op::kAdd, floats(b, {50, 5}), index, floats(b, {3000, 5}), 0);
       }},
  };
}

TEST(Kernels, HaveTheInterpretersBitsOnEachPath) {
  for (const auto& [feature, formula, hardware] : paths()) {
    const Graph graph = graph_of(formula);
    SCOPED_TRACE(cat(feature, " ", to_string(graph.inputs[0].shape)));
    std::vector<std::string> features;
    const auto executable = compile(graph, emulator::device(), hardware, &features);
    EXPECT_THAT(features, Contains(feature));
    EXPECT_TRUE(agrees(*executable, graph));
  }
}

TEST(Kernels, CopyNoHalfFactor) {
  const Graph graph = graph_of([](Builder& b) { return half_product(b, 4096, 256, 4096); });
  EXPECT_EQ(plan_launches(plan_for_gpu(graph), 2, {}).launches.size(), 1);
}

TEST(Kernels, TakeWideIndicesAndFitTheGridAtBillionsOfElements) {
  const Graph graph = graph_of([](Builder& b) { return centred(floats(b, {int64_t{1} << 24, 1000})) + 1.0; });
  const LaunchPlan plan = plan_launches(plan_for_gpu(graph), 1, {});
  EXPECT_THAT(plan.features, Contains("64-bit indices"));
  EXPECT_EQ(plan.launches.at(0).blocks, 1U << 22);
  const Graph beyond = graph_of([](Builder& b) { return -floats(b, {int64_t{1} << 50}); });
  EXPECT_THAT([&] { source_listing(beyond); }, ThrowsMessage<Error>(HasSubstr("more than CUDA can launch")));
}

TEST(Source, HasNamesOnlyAsEscapedComments) {
  const Graph graph = graph_of([](Builder& b) {
    b.begin_source({.name = "evil\n#error */ \" \\"});
    return -floats(b, {3});
  });
  const std::string listing = source_listing(graph);
  EXPECT_THAT(listing, HasSubstr(R"(// kernel 0: map [3] for "evil #error */ \" \\")"));
  EXPECT_EQ(listing.find("evil"), listing.rfind("evil"));
}

// A device whose driver and compiler count their calls.
class Runtime : public testing::Test {
 protected:
  struct Counts {
    int kernels;
    int allocations;
    int launches;
    int graph_launches;
    int updates;
    int capture_status;
    int launches_before_wait;
  };

  Runtime() {
    counts = {};
    driver_.allocate = [](Address* address, size_t bytes) {
      ++counts.allocations;
      return emulator::driver().allocate(address, bytes);
    };
    driver_.launch = [](auto... arguments) {
      ++counts.launches;
      return emulator::driver().launch(arguments...);
    };
    driver_.launch_instance = [](auto... arguments) {
      ++counts.graph_launches;
      return emulator::driver().launch_instance(arguments...);
    };
    driver_.update_node = [](auto... arguments) {
      ++counts.updates;
      return emulator::driver().update_node(arguments...);
    };
    driver_.wait_for_event = [](CUevent_st* event) {
      counts.launches_before_wait = counts.launches;
      return emulator::driver().wait_for_event(event);
    };
    driver_.capture_status = [](Stream, int* status) {
      *status = counts.capture_status;
      return kSuccess;
    };
  }

  static std::vector<Image> count_and_compile(std::span<const KernelSource> sources) {
    counts.kernels += static_cast<int>(sources.size());
    return emulator::compile_for_host(sources);
  }

  static inline Counts counts;
  Driver driver_ = emulator::driver();
  Device device_{driver_, 0, [](const Device::Facts&) { return count_and_compile; }, {}};
};

Graph layer(int64_t batch, int64_t length) {
  return graph_of([=](Builder& b) {
    const Value y = dot(floats(b, {batch, length, 1, 24}), floats(b, {1, 1, 40, 24}), 1);
    const Value rows = centred(reshape(tanh(y), {batch * length, 40}));
    return scan(Op::kAdd, reduce(Op::kAdd, rows, {0}) / static_cast<double>(batch * length), 0);
  });
}

TEST_F(Runtime, CompilesNothingForANewBatchOrSequenceLength) {
  compile(layer(4, 12), device_);
  const int first = counts.kernels;
  for (const auto& [batch, length] : {std::pair(5, 12), {4, 17}, {9, 31}}) {
    const Graph graph = layer(batch, length);
    EXPECT_TRUE(agrees(*compile(graph, device_), graph));
    EXPECT_EQ(counts.kernels, first) << batch << " by " << length;
  }
}

TEST_F(Runtime, ReplaysAGraphInMemoryThatItReuses) {
  const Graph graph = layer(4, 12);
  const auto executable = compile(graph, device_);
  EXPECT_TRUE(agrees(*executable, graph));
  const Counts first = counts;
  for (int run = 0; run < 3; ++run) EXPECT_TRUE(agrees(*executable, graph));
  EXPECT_EQ(counts.allocations, first.allocations);
  EXPECT_EQ(counts.launches, first.launches);
  EXPECT_EQ(counts.graph_launches, 3);

  // With the result's block taken, the graph must follow the result to another.
  const auto taken = device_.allocate(graph[graph.outputs[0].value].bytes(), nullptr);
  const int updates = counts.updates;
  EXPECT_TRUE(agrees(*executable, graph));
  EXPECT_GT(counts.updates, updates);
}

TEST_F(Runtime, NeverLendsOneStreamsMemoryToAnother) {
  int other_stream = 0;
  const std::byte* first = device_.allocate(1000, nullptr).get();
  EXPECT_NE(device_.allocate(1000, &other_stream).get(), first);
  EXPECT_EQ(device_.allocate(1000, nullptr).get(), first);
}

TEST_F(Runtime, SurvivesItsErrors) {
  const Graph graph = graph_of([](Builder& b) {
    const Value index = b.input("index", DType::kI64, {200});
    b.check(index < 0, index, "bad index {}");
    return gather(floats(b, {60}), index, 0);
  });
  const auto executable = compile(graph, device_);
  Arrays inputs = inputs_of(graph);
  EXPECT_THAT([&] { result_of(*executable, graph, inputs); }, ThrowsMessage<Error>("bad index -1"));
  EXPECT_THAT([&] { std::ignore = device_.allocate(int64_t{1} << 50, nullptr); },
              ThrowsMessage<Error>(HasSubstr("CUDA out of memory.")));
  std::ranges::fill(inputs[0], std::byte{0});
  counts.capture_status = 1;
  EXPECT_THAT([&] { result_of(*executable, graph, inputs); }, ThrowsMessage<Error>(HasSubstr("being captured")));
  counts.capture_status = kNotCapturing;
  EXPECT_EQ(result_of(*executable, graph, inputs), result_of(*interpreter::compile(graph), graph, inputs));
}

TEST_F(Runtime, QueuesAllButWritesBeforeItWaitsForChecks) {
  for (const bool writes : {false, true}) {
    const Graph graph = graph_of([&](Builder& b) {
      const Value index = b.input("index", DType::kI64, {200});
      floats(b, {200});
      b.check(index < 0, index, "bad index {}");
      const Value sums = scan(Op::kAdd, gather(floats(b, {60}), index, 0), 0);
      if (writes) b.write(1, Layout::row_major({200}), sums);
      return sums;
    });
    const auto executable = compile(graph, device_);
    const auto all = std::ssize(plan_launches(plan_for_gpu(graph), 3, {}).launches);
    counts = {};
    EXPECT_THAT([&] { result_of(*executable, graph, inputs_of(graph)); }, ThrowsMessage<Error>("bad index -1"));
    EXPECT_EQ(counts.launches, counts.launches_before_wait);
    EXPECT_EQ(counts.launches, writes ? all - 1 : all);
  }
}

// It frees an input at once, so the emulator would catch a later use.
class StrictLender final : public Lender {
 public:
  StrictLender(const Graph& graph, const Arrays& values) : graph_(graph) {
    for (const auto& bytes : values) {
      inputs_.push_back(lend_on_device(std::ssize(bytes)));
      device_.upload(inputs_.back().get(), bytes.data(), std::ssize(bytes), nullptr);
    }
  }

  std::byte* make_output(int index) override {
    return (outputs_[index] = lend_on_device(graph_[graph_.outputs[index].value].bytes())).get();
  }
  void take_back_input(int index) override { inputs_[index].reset(); }
  std::shared_ptr<std::byte> lend_on_device(int64_t bytes) override {
    most_ = std::max(most_, held_ += bytes);
    const std::shared_ptr<std::byte> block = device_.allocate(bytes, nullptr);
    return {block.get(), [this, block, bytes](std::byte*) { held_ -= bytes; }};
  }

  std::vector<std::byte> first_result(const DeviceExecutable& executable) {
    std::vector<std::byte*> inputs(inputs_.size());
    std::ranges::transform(inputs_, inputs.begin(), &std::shared_ptr<std::byte>::get);
    executable.enqueue(inputs, std::vector<std::byte*>(graph_.outputs.size()), nullptr, this);
    std::vector<std::byte> result(graph_[graph_.outputs[0].value].bytes());
    device_.download(result.data(), outputs_[0].get(), std::ssize(result), nullptr);
    return result;
  }
  [[nodiscard]] int64_t most() const { return most_; }

 private:
  const Device& device_ = emulator::device();
  const Graph& graph_;
  int64_t held_ = 0;
  int64_t most_ = 0;
  std::vector<std::shared_ptr<std::byte>> inputs_;
  std::map<int, std::shared_ptr<std::byte>> outputs_;
};

TEST_F(Runtime, TakesAllMemoryFromALenderAndGivesInputsBackEarly) {
  constexpr int kLayers = 6;
  constexpr int64_t kCount = 1 << 18;
  const Graph graph = graph_of([](Builder& b) {
    Value total = b.constant(DType::kF32, 1, {});
    for (int layer = 0; layer < kLayers; ++layer) {
      const Value scaled = floats(b, {kCount}) * total;
      total = reduce(Op::kMax, scaled, {0});
      b.output(cat("scaled", layer), scaled);
    }
    return total;
  });
  const Arrays inputs = inputs_of(graph);
  const auto executable = compile(graph, device_);
  const std::vector<std::byte>& expected = inputs[0];
  for (int run = 0; run < 2; ++run) {
    StrictLender lender(graph, inputs);
    EXPECT_EQ(lender.first_result(*executable), expected);
    EXPECT_LT(lender.most(), (kLayers + 3) * kCount * 4);
  }
  EXPECT_EQ(counts.allocations, 0);
}

// Runs a graph with one piece of its kernels' text replaced, and returns the error, if any.
std::string error_after_planting(const Formula& formula, const std::string& old_text, const std::string& new_text) {
  const auto device = emulator::open({.reuses_memory = false}, [&](std::span<const KernelSource> sources) {
    std::vector<KernelSource> changed(sources.begin(), sources.end());
    changed[0].text.replace(changed[0].text.rfind(old_text), old_text.size(), new_text);
    return emulator::compile_for_host(changed);
  });
  const Graph graph = graph_of(formula);
  try {
    return agrees(*compile(graph, *device), graph) ? "" : "other bits";
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Emulator, CatchesPlantedFaultsInBothOrders) {
  const Formula tiled = [](Builder& b) { return product(b, 32, 64, 32); };
  const Formula rows = [](Builder& b) { return centred(floats(b, {3, 2500})); };
  const Formula map = [](Builder& b) { return -floats(b, {100}); };
  const std::vector<std::tuple<Formula, std::string, std::string, std::string>> faults = {
      {tiled, "__syncthreads();\n    ROLLED for (int pass", "ROLLED for (int pass", "shared memory"},
      {tiled, "__syncthreads();", "if (t < 32) __syncthreads();", "shared memory|diverges"},
      {tiled, "buffer = BUFFER - buffer;", "buffer = BUFFER - buffer; if (t == 5) return;",
       "diverges from thread 0 at a barrier"},
      {tiled, "(f32*)shared;", "(f32*)shared + 50000;", "past the end of shared memory"},
      {tiled, "SHARED_OF_LAUNCH(shared)", "SHARED(u8, shared, 50000)", "more than 48 KiB"},
      {rows, "lane < warps", "lane <= warps", "reads shared memory that its block has not written"},
      {rows, "const f32 other_", "if (lane == 3) continue; const f32 other_", "shuffles with a mask"},
      {rows, "distance < LANES", "distance <= LANES", "shuffles from a lane"},
      {rows, ", 512, 1) {", ", 64, 1) {", "blocks cannot have 96 threads"},
      {map, "READ(f32x4, p0 + (", "READ(f32x4, p0 + (1 + ", "misaligned"},
      {map, "READ(f32x4, p0 + (", "READ(f32x4, p0 + (4 + ", "outside every allocation"},
      {map, "thread >= threads", "thread >= threads - 1", "other bits"},
  };
  for (const emulator::Order order : {emulator::Order::kReversed, emulator::Order::kForward}) {
    emulator::set_order(order);
    for (const auto& [formula, old_text, new_text, error] : faults) {
      EXPECT_THAT(error_after_planting(formula, old_text, new_text), testing::ContainsRegex(error)) << new_text;
    }
    EXPECT_EQ(error_after_planting(tiled, "__syncthreads();", "__syncthreads();"), "");
  }
}

TEST(Emulator, ShowsARaceInGlobalMemoryInOneOrderOnly) {
  const Formula map = [](Builder& b) { return -floats(b, {1024}); };
  const std::string racing = "if (thread == 0) WRITE(f32, p1 + 1023) = 0; const idx item";
  emulator::set_order(emulator::Order::kReversed);
  EXPECT_EQ(error_after_planting(map, "const idx item", racing), "other bits");
  emulator::set_order(emulator::Order::kForward);
  EXPECT_EQ(error_after_planting(map, "const idx item", racing), "");
}

}  // namespace
}  // namespace isograd::cuda
