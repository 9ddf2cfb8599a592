#include "cuda/backend.h"

#include <algorithm>

#include "base/error.h"
#include "cuda/nvrtc.h"
#include "cuda/sequence.h"
#include "cuda/stages.h"
#include "ir/math/float_environment.h"

namespace isograd::cuda {
namespace {

constexpr int kListedArchitecture = 90;

using Arrays = std::span<std::byte* const>;

class GpuExecutable final : public DeviceExecutable {
 public:
  GpuExecutable(const Graph& graph, Plan kernels, LaunchPlan plan, const Device& device)
      : device_(device),
        functions_(device.functions(std::exchange(plan.sources, {}))),
        input_count_(graph.inputs.size()) {
    bytes_.reserve(1 + input_count_ + graph.outputs.size());
    bytes_.push_back(plan.workspace_bytes);
    for (const Input& input : graph.inputs)
      bytes_.push_back(checked_mul(element_count(input.shape), byte_size(input.dtype)));
    for (const Output& output : graph.outputs) bytes_.push_back(graph[output.value].bytes());
    stages_ = plan_stages(kernels, plan, static_cast<int>(input_count_), bytes_);
    for (const Stage& stage : stages_) sequences_.emplace_back(device, functions_, plan, stage.first, stage.end);
    plan.launches = {};
    plan_ = std::move(plan);
    checks_ = std::move(kernels.checks);
  }

  void run(Arrays inputs, Arrays outputs) const override {
    const std::vector<std::byte*> host = by_base(inputs, outputs);
    std::vector<std::shared_ptr<std::byte>> memory(host.size());
    std::vector<std::byte*> arrays(host.size());
    for (size_t base = 1; base < host.size(); ++base) {
      memory[base] = device_.allocate(bytes_[base], nullptr);
      arrays[base] = memory[base].get();
      if (base <= input_count_) device_.upload(arrays[base], host[base], bytes_[base], nullptr);
    }
    launch(arrays, nullptr, nullptr);
    for (const int base : plan_.written_bases) {
      if (base != Argument::kWorkspace) device_.download(host[base], arrays[base], bytes_[base], nullptr);
    }
  }

  void enqueue(Arrays inputs, Arrays outputs, void* stream, Lender* lender) const override {
    launch(by_base(inputs, outputs), stream, lender);
  }

  // All of it is on the device, and so outside the host's limit.
  [[nodiscard]] int64_t working_bytes() const override { return 0; }
  [[nodiscard]] const Accelerator& accelerator() const override { return device_; }

 private:
  [[nodiscard]] std::vector<std::byte*> by_base(Arrays inputs, Arrays outputs) const {
    require(inputs.size() == input_count_ && 1 + inputs.size() + outputs.size() == bytes_.size(), "the graph takes ",
            input_count_, " inputs and ", bytes_.size() - 1 - input_count_, " outputs");
    std::vector<std::byte*> arrays(bytes_.size());
    std::ranges::copy(outputs, std::ranges::copy(inputs, arrays.begin() + 1).out);
    return arrays;
  }

  // Waits for the work before the mark, while the GPU goes on with what has been queued since.
  void enforce_checks(const std::byte* workspace, const Device::Mark& mark) const {
    std::vector<int64_t> verdicts(checks_.size());
    const auto bytes = std::as_writable_bytes(std::span(verdicts));
    device_.download_after(mark, bytes.data(), workspace, std::ssize(bytes));
    for (size_t i = 0; i < checks_.size(); ++i) enforce(checks_[i], verdicts[i]);
  }

  // A capture would replay the launches after their workspace has gone to others.
  void refuse_capture(void* stream) const {
    int status = kNotCapturing;
    device_.check(device_.driver().capture_status(static_cast<Stream>(stream), &status), "use the stream");
    require(status == kNotCapturing,
            "isograd cannot run on a stream that is being captured as a CUDA graph; it replays graphs of its own");
  }

  void upload_table(std::span<const Address> bases, std::byte* workspace, void* stream) const {
    std::vector<Address> table(plan_.table.size());
    std::ranges::transform(plan_.table, table.begin(), [&](const Argument& each) { return resolve(each, bases); });
    const auto bytes = std::as_bytes(std::span(table));
    device_.upload(workspace + plan_.table_offset, bytes.data(), std::ssize(bytes), stream);
  }

  [[nodiscard]] std::shared_ptr<std::byte> allocate(int64_t bytes, void* stream, Lender* lender) const {
    if (bytes == 0) return nullptr;
    return lender != nullptr ? lender->lend_on_device(bytes) : device_.allocate(bytes, stream);
  }

  void launch(const std::vector<std::byte*>& arrays, void* stream, Lender* lender) const {
    const Device::Scope scope(device_);
    refuse_capture(stream);
    const std::shared_ptr<std::byte> workspace = allocate(plan_.workspace_bytes, stream, lender);
    std::vector<Address> bases(arrays.size());
    std::ranges::transform(arrays, bases.begin(), address_of);
    bases[Argument::kWorkspace] = address_of(workspace.get());

    // An array that starts between vectors is rare, and a copy of it costs less than kernels of its own.
    std::vector<std::pair<int, std::shared_ptr<std::byte>>> copies;
    for (const int base : plan_.aligned_bases) {
      if (bases[base] % kVectorBytes == 0) continue;
      std::byte* copy = copies.emplace_back(base, allocate(bytes_[base], stream, lender)).second.get();
      if (std::cmp_less_equal(base, input_count_)) device_.copy(copy, arrays[base], bytes_[base], stream);
      bases[base] = address_of(copy);
    }
    launch_stages(bases, workspace.get(), stream, lender);
    for (const auto& [base, copy] : copies) {
      if (plan_.written_bases.contains(base)) device_.copy(arrays[base], copy.get(), bytes_[base], stream);
    }
  }

  // Kernels are safe on indices that fail a check, so only a write to an input has to wait for the verdict.
  void launch_stages(std::span<Address> bases, std::byte* workspace, void* stream, Lender* lender) const {
    Device::Mark checked;
    for (size_t i = 0; i < stages_.size(); ++i) {
      const Stage& stage = stages_[i];
      if (checked && stage.writes_input) enforce_checks(workspace, std::exchange(checked, nullptr));
      for (const int base : stage.born) {
        if (lender != nullptr) bases[base] = address_of(lender->make_output(base - 1 - static_cast<int>(input_count_)));
      }
      if (i == 0) upload_table(bases, workspace, stream);
      sequences_[i].launch(bases, static_cast<Stream>(stream));
      if (stage.completes_checks) checked = device_.mark(stream);
      for (const int base : stage.dying) {
        if (lender != nullptr) lender->take_back_input(base - 1);
      }
    }
    if (checked) enforce_checks(workspace, checked);
  }

  const Device& device_;
  Launcher::Functions functions_;
  std::vector<Stage> stages_;
  std::vector<Sequence> sequences_;  // By stage.
  LaunchPlan plan_;
  std::vector<Check> checks_;
  size_t input_count_;
  std::vector<int64_t> bytes_;  // By base.
};

std::unique_ptr<Device> open_gpu(int ordinal, Device::Options options, const CubinCache& cache) {
  const auto make_compiler = [&](const Device::Facts& facts) -> Compiler {
    return [nvrtc = Nvrtc(facts.architecture, facts.driver_major), cache](std::span<const KernelSource> sources) {
      std::vector<Image> images;
      images.reserve(sources.size());
      for (std::string& image : nvrtc.images(sources, cache))
        images.push_back(std::make_shared<std::string>(std::move(image)));
      return images;
    };
  };
  return std::make_unique<Device>(installed_driver(), ordinal, make_compiler, options);
}

std::pair<Plan, LaunchPlan> plan_both(const Graph& graph, const Hardware& hardware) {
  const FloatEnvironment environment;
  Shortcuts taken;
  Plan plan = plan_for_gpu(graph, hardware, &taken);
  LaunchPlan launches = plan_launches(plan, static_cast<int>(graph.inputs.size()), hardware);
  for (const Shortcut shortcut : kSharedShortcuts) {
    if (taken[static_cast<size_t>(shortcut)]) launches.features.insert(kShortcutNames[static_cast<size_t>(shortcut)]);
  }
  return {std::move(plan), std::move(launches)};
}

}  // namespace

const Device& gpu(int ordinal) {
  static std::mutex mutex;
  static auto& opened = *new std::map<int, std::unique_ptr<Device>>;
  const std::scoped_lock lock(mutex);
  if (!opened.contains(ordinal))
    opened.emplace(ordinal, open_gpu(ordinal, {}, CubinCache(CubinCache::default_folder())));
  return *opened.at(ordinal);
}

std::unique_ptr<Device> open_uncached_gpu(int ordinal, Device::Options options) {
  return open_gpu(ordinal, options, CubinCache({}));
}

std::unique_ptr<DeviceExecutable> compile(const Graph& graph, const Device& device,
                                          const std::optional<Hardware>& hardware, std::vector<std::string>* features) {
  // NVRTC folds constants on this thread, and on threads that inherit its environment.
  const FloatEnvironment environment;
  const Device::Facts& facts = device.facts();
  Hardware target = hardware.value_or(Hardware{facts.multiprocessors});
  // A test may ask for less than the device has, and never gets more.
  target.has_warpgroups &= facts.architecture == kWarpgroupArchitecture;
  target.shared_bytes = std::min(target.shared_bytes, facts.shared_bytes);
  auto [plan, launches] = plan_both(graph, target);
  if (features != nullptr) features->insert(features->end(), launches.features.begin(), launches.features.end());
  return std::make_unique<GpuExecutable>(graph, std::move(plan), std::move(launches), device);
}

std::string source_listing(const Graph& graph) {
  const auto [plan, launches] = plan_both(graph, {});
  std::string text = cat(describe_launches(plan, launches), "\n", prelude());
  for (const KernelSource& source : launches.sources) text += "\n" + source.text;
  return text;
}

std::string ptx_listing(const Graph& graph, const Hardware& hardware) {
  const auto [plan, launches] = plan_both(graph, hardware);
  std::string text = describe_launches(plan, launches);
  for (const Compiled& compiled : Nvrtc(kListedArchitecture).compile_all(launches.sources)) {
    std::istringstream log(compiled.log);
    text += "\n";
    for (std::string line; std::getline(log, line);) {
      if (line.find("spill") != std::string::npos || line.find("registers") != std::string::npos)
        text += cat("// ", line, "\n");
    }
    text += compiled.ptx;
  }
  return text;
}

}  // namespace isograd::cuda
