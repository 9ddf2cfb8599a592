#include "tools/fuzzer/cuda_trials.h"

#include <algorithm>

#include "base/error.h"
#include "cuda/backend.h"
#include "cuda/emulator/emulator.h"
#include "tools/fuzzer/hostile_environment.h"
#include "tools/fuzzer/isolate.h"

namespace isograd::fuzz {
namespace {

using cuda::emulator::Order;
using DeviceSource = const cuda::Device& (*)();

constexpr cuda::Device::Options kStrict = {.reuses_memory = false, .most_idle_kernels = 512};
constexpr int kSharedBytesOfTuring = 64 << 10;
constexpr cuda::Hardware kAsIfHuge = {.multiprocessors = 3, .most_arguments = 4, .narrow_index_limit = 0};

// Few multiprocessors make small products and sums take the paths that large ones do, and small blocks make loops.
cuda::Hardware small_gpu(const Graph& graph) {
  const int64_t side = kDotChunk << graph.size() % 4 / 2;
  return {.multiprocessors = 1,
          .has_warpgroups = graph.size() % 3 == 0,
          .shared_bytes = graph.size() % 3 == 1 ? kSharedBytesOfTuring : cuda::Hardware().shared_bytes,
          .most_thin_lines = graph.size() % 3 == 0 ? 0 : cuda::Hardware().most_thin_lines,
          .loops = {.least_elements = 0,
                    .block_side = side,
                    .block_elements = side * side << graph.size() % 2,
                    .keeps_blocks = false}};
}

// Only workers call these: a driver that has started does not survive a fork.
const cuda::Device& real_device() {
  static const cuda::Device* const device = [] {
    lift_memory_cap();
    return cuda::open_uncached_gpu(0, kStrict).release();
  }();
  return *device;
}

const cuda::Device& emulated_device() {
  static const cuda::Device* const device = cuda::emulator::open(kStrict).release();
  return *device;
}

// Runs by way of `enqueue`, with every array one element past an aligned address on the device.
class Misaligned final : public Executable {
 public:
  Misaligned(const DeviceExecutable& executable, const Graph& graph) : executable_(executable), graph_(graph) {}

  void run(std::span<std::byte* const> inputs, std::span<std::byte* const> outputs) const override {
    const Accelerator& device = executable_.accelerator();
    std::vector<Array> arrays;
    std::vector<std::byte*> placed;
    const auto place = [&](std::byte* host, DType dtype, const Dims& shape) {
      const int64_t bytes = element_count(shape) * byte_size(dtype);
      arrays.push_back({host, bytes, device.allocate(byte_size(dtype) + bytes, nullptr)});
      placed.push_back(arrays.back().memory.get() + byte_size(dtype));
      device.upload(placed.back(), host, bytes, nullptr);
    };
    for (size_t i = 0; i < inputs.size(); ++i) place(inputs[i], graph_.inputs[i].dtype, graph_.inputs[i].shape);
    for (size_t i = 0; i < outputs.size(); ++i) {
      const Node& value = graph_[graph_.outputs[i].value];
      place(outputs[i], value.dtype, value.shape);
    }
    std::exception_ptr failed_check;
    try {
      executable_.enqueue(std::span(placed).first(inputs.size()), std::span(placed).subspan(inputs.size()), nullptr,
                          nullptr);
    } catch (const Error&) {
      failed_check = std::current_exception();
    }
    for (size_t i = 0; i < arrays.size(); ++i) device.download(arrays[i].host, placed[i], arrays[i].bytes, nullptr);
    if (failed_check) std::rethrow_exception(failed_check);
  }

  [[nodiscard]] int64_t working_bytes() const override { return 0; }

 private:
  struct Array {
    std::byte* host;
    int64_t bytes;
    std::shared_ptr<std::byte> memory;
  };

  const DeviceExecutable& executable_;
  const Graph& graph_;
};

void compare(Subject& subject, const Executable& executable, Order order, const char* context) {
  cuda::emulator::set_order(order);
  const Outcome& expected = subject.expected();
  try {
    require_same(subject.test().graph, expected, run_guarded(executable, subject.test()));
  } catch (const Error& error) {
    fail(context, error.what());
  }
}

// The second run builds a CUDA graph, and the third moves its arrays.
void compare_runs(Subject& subject, const cuda::Device& device, const std::optional<cuda::Hardware>& hardware) {
  const Graph& graph = subject.test().graph;
  std::unique_ptr<DeviceExecutable> executable;
  in_hostile_environment([&] { executable = cuda::compile(graph, device, hardware, &subject.features()); });
  compare(subject, *executable, Order::kForward, "");
  compare(subject, *executable, Order::kReversed, "in a second run, with emulated warps in reverse order: ");
  if (!is_large(graph)) compare(subject, Misaligned(*executable, graph), Order::kForward, "on misaligned arrays: ");
}

std::vector<Trial> trials_on(const std::string& name, DeviceSource device) {
  const auto on_small_gpu = [=](Subject& subject) {
    const Graph& graph = subject.test().graph;
    const auto has = [&](Op op) { return std::ranges::count(graph.nodes, op, &Node::op) > 0; };
    if (has(Op::kDot) || (has(Op::kReduce) && is_large(graph))) compare_runs(subject, device(), small_gpu(graph));
  };
  const auto as_if_huge = [=](Subject& subject) { compare_runs(subject, device(), kAsIfHuge); };
  const auto compile = [=](const Graph& graph, int /*threads*/, std::vector<std::string>* features) {
    return cuda::compile(graph, device(), std::nullopt, features);
  };
  return {{name, [=](Subject& subject) { compare_runs(subject, device(), std::nullopt); }},
          unchecked_trial({name, compile}),
          {name + ", planned for one multiprocessor", on_small_gpu},
          {name + ", with 64-bit indices and a table of arguments", as_if_huge, Trial::Kind::kGraph, 8, 8}};
}

std::vector<Trial> compiling_trials() {
  const auto compiling = [](std::optional<cuda::Hardware> hardware) {
    return [=](Subject& subject) {
      lift_memory_cap();
      cuda::ptx_listing(subject.test().graph, hardware.value_or(small_gpu(subject.test().graph)));
    };
  };
  return {{"nvrtc", compiling(std::nullopt)}, {"nvrtc, as if huge", compiling(kAsIfHuge), Trial::Kind::kGraph, 8, 8}};
}

void require_in_child(const std::function<void()>& attempt) {
  const Verdict verdict = run_isolated(attempt, [] { return true; });
  require(verdict.kind == Verdict::Kind::kPassed, verdict.message);
}

}  // namespace

bool is_cuda(const std::string& backend) {
  return backend == "cuda" || backend == "cuda-emulated" || backend == "nvrtc";
}

std::vector<Trial> cuda_trials(const std::string& backend) {
  if (backend == "nvrtc") {
    require_in_child([] { cuda::ptx_listing({}); });
    return compiling_trials();
  }
  if (backend == "cuda") require_in_child(real_device);
  return trials_on(backend, backend == "cuda" ? real_device : emulated_device);
}

}  // namespace isograd::fuzz
