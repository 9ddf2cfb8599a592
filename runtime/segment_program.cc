#include "runtime/segment_program.h"

#include <algorithm>
#include <type_traits>

#include "base/error.h"
#include "base/large_block.h"
#include "base/limits.h"
#include "runtime/primitive.h"

namespace isograd {
namespace {

using Arrays = absl::InlinedVector<std::byte*, 16>;

}  // namespace

// Between kernels, allocates outputs and drops the inputs that nothing needs any more.
class SegmentProgram::CallLender final : public Lender {
 public:
  CallLender(const SegmentProgram& program, const Operands& operands, CallState& call, Outputs& outputs)
      : program_(program), operands_(operands), call_(call), outputs_(outputs) {}

  std::byte* make_output(int index) override {
    const int64_t bytes = program_.output_bytes_[index];
    if (!call_.host.stream()) return (outputs_[index] = allocate_result(call_.host, bytes))->data();
    if (const ResultSpec* whole = program_.filling_[index]) {
      outputs_[index] = call_.host.allocate_tensor(whole->dtype, whole->layout);
    }
    if (!outputs_[index]) outputs_[index] = on_device(bytes);
    return outputs_[index]->data();
  }

  std::shared_ptr<std::byte> lend_on_device(int64_t bytes) override {
    const std::shared_ptr<Storage> storage = on_device(bytes);
    return {storage, storage->data()};
  }

  void take_back_input(int index) override {
    if (call_.watcher != nullptr || program_.is_question_ || index >= std::ssize(operands_.regions())) return;
    if (program_.is_viewed_[index]) return;
    const int holder = operands_.register_of(index);
    if (!std::ranges::binary_search(program_.last_reads_, holder)) return;
    call_.registers[holder] = {};
    if (all_bytes_ == 0) {
      for (const Operands::Region& region : operands_.regions()) all_bytes_ += region.bytes;
    }
    dropped_bytes_ += operands_.regions()[index].bytes;
    if (dropped_bytes_ < std::max(all_bytes_ / kMostReleases, kLeastRelease)) return;
    dropped_bytes_ = 0;
    call_.host.release_dropped();
  }

 private:
  // The most calls of Host::release_dropped in one run. Each may have to wait for a lock, such as Python's GIL.
  static constexpr int64_t kMostReleases = 64;
  static constexpr int64_t kLeastRelease = kLargeBlockBytes;

  [[nodiscard]] std::shared_ptr<Storage> on_device(int64_t bytes) const {
    return allocate_result(call_.host, bytes, program_.on_device_->accelerator(),
                           call_.host.stream().value_or(nullptr));
  }

  const SegmentProgram& program_;
  const Operands& operands_;
  CallState& call_;
  Outputs& outputs_;
  int64_t all_bytes_ = 0;
  int64_t dropped_bytes_ = 0;
};

SegmentProgram::SegmentProgram(LoweredSegment lowered, const Piece* piece, const BackendChoice& backend,
                               const CompileHook& compiler)
    : is_question_(piece == nullptr), lowered_(std::move(lowered)) {
  const Graph graph = std::exchange(lowered_.graph, {});
  executable_ = compiler(graph, backend);
  written_ = written_inputs(graph);
  is_read_ = read_inputs(graph);
  for (const Output& output : graph.outputs) output_bytes_.push_back(graph[output.value].bytes());
  on_device_ = dynamic_cast<const DeviceExecutable*>(executable_.get());
  filling_.resize(graph.outputs.size());
  wanted_on_host_.assign(graph.outputs.size(), is_question_);
  if (is_question_) {
    const Node& answer = graph[graph.outputs[0].value];
    lowered_.results = {{.dtype = answer.dtype, .layout = Layout::row_major({answer.count()})}};
    return;
  }
  for (size_t i = 0; i < lowered_.returned.size(); ++i) {
    const auto& annotation = piece->graph.nodes[std::get<NodeRef>(piece->graph.results[i].value).index].annotation;
    for_each_reference(lowered_.returned[i], [&](int index) {
      const ResultSpec& result = lowered_.results[index];
      if (result.views_input) return;
      if (lowered_.is_number[index] || (annotation && annotation->device == "cpu"))
        wanted_on_host_[result.storage] = true;
    });
  }
  frugal_ = dynamic_cast<const FrugalExecutable*>(executable_.get());
  last_reads_ = piece->last_reads;
  std::ranges::sort(last_reads_);
  is_viewed_.resize(graph.inputs.size());
  for (const ResultSpec& result : lowered_.results) {
    if (result.views_input) {
      is_viewed_[result.storage] = true;
    } else if (result.layout.offset == 0 && result.layout.count() > 0 &&
               result.layout.span().second * byte_size(result.dtype) == output_bytes_[result.storage]) {
      filling_[result.storage] = &result;
    }
  }
  for (auto& gradient : lowered_.gradients) gradient.first = piece->inputs[gradient.first];
}

SegmentProgram::Numbers SegmentProgram::fill_slots(const Operands& operands, CallState& call) const {
  Numbers numbers;
  size_t keys = 0;
  for (const int slot : lowered_.slots) {
    if (slot == kRandomKey && keys == call.random_keys.size()) {
      call.random_keys.push_back(call.host.random_key());
      if (call.watcher != nullptr) call.watcher->drew(call.random_keys.back());
    }
    numbers.push_back(slot == kRandomKey ? call.random_keys[keys++] : operands.number_bits(slot));
  }
  if (!is_question_) call.random_keys.erase(call.random_keys.begin(), call.random_keys.begin() + keys);
  return numbers;
}

void SegmentProgram::announce(const Operands& operands, Watcher& watcher) const {
  std::vector<Watcher::Access> accesses;
  const auto add = [&](const std::byte* start, DType dtype, int region) {
    accesses.push_back({start, dtype, is_read_[region], std::ranges::binary_search(written_, region)});
  };
  for (int i = 0; i < std::ssize(operands.regions()); ++i) {
    const Operands::Region& region = operands.regions()[i];
    if (region.bytes > 0) add(region.start, region.dtype, i);
  }
  for (const auto& [tensor, region] : operands.retyped())
    add(tensor->address(tensor->layout().offset), tensor->dtype(), region);
  watcher.will_access(accesses);
}

SegmentProgram::Outputs SegmentProgram::execute(const Operands& operands, CallState& call) const {
  if (call.watcher != nullptr) announce(operands, *call.watcher);
  for (const int region : lowered_.mutated) call.host.will_write(operands.storage_of(region));
  call.host.will_run(*executable_);
  Numbers numbers = fill_slots(operands, call);
  if (const std::optional<void*> stream = call.host.stream()) {
    return execute_on_device(operands, numbers, call, *stream);
  }
  return execute_on_host(operands, numbers, call);
}

SegmentProgram::Outputs SegmentProgram::execute_on_host(const Operands& operands, Numbers& numbers,
                                                        CallState& call) const {
  Arrays arrays;
  arrays.reserve(operands.regions().size() + 1 + output_bytes_.size());
  for (const Operands::Region& region : operands.regions()) {
    require(!region.on_device, "a tensor is on a device, but the call runs on the host");
    arrays.push_back(region.start);
  }
  if (!numbers.empty()) arrays.push_back(reinterpret_cast<std::byte*>(numbers.data()));
  const size_t input_count = arrays.size();
  Outputs outputs;
  outputs.reserve(output_bytes_.size());
  for (const int64_t bytes : output_bytes_) {
    const bool is_deferred = frugal_ != nullptr && bytes >= kLargeBlockBytes;
    outputs.push_back(is_deferred ? nullptr : allocate_result(call.host, bytes));
    arrays.push_back(is_deferred ? nullptr : outputs.back()->data());
  }
  const MemoryReservation working(executable_->working_bytes(), "the graph's working memory");
  if (frugal_ == nullptr) {
    executable_->run(std::span(arrays).first(input_count), std::span(arrays).subspan(input_count));
  } else {
    CallLender lender(*this, operands, call, outputs);
    frugal_->run_frugally(std::span(arrays).first(input_count), std::span(arrays).subspan(input_count), lender);
  }
  return outputs;
}

SegmentProgram::Outputs SegmentProgram::execute_on_device(const Operands& operands, const Numbers& numbers,
                                                          CallState& call, void* stream) const {
  require(on_device_ != nullptr, "the tensors are on a device, and this back end runs on the host");
  const Accelerator& device = on_device_->accelerator();
  Outputs outputs(output_bytes_.size());
  CallLender lender(*this, operands, call, outputs);
  std::vector<std::shared_ptr<std::byte>> copies;
  const auto upload = [&](const void* from, int64_t bytes) {
    std::byte* copy = copies.emplace_back(lender.lend_on_device(bytes)).get();
    device.upload(copy, static_cast<const std::byte*>(from), bytes, stream);
    return copy;
  };
  Arrays inputs;
  for (const Operands::Region& region : operands.regions()) {
    inputs.push_back(region.on_device ? region.start : upload(region.start, region.bytes));
  }
  if (!numbers.empty()) inputs.push_back(upload(numbers.data(), std::ssize(numbers) * sizeof(Bits)));

  on_device_->enqueue(inputs, Arrays(outputs.size()), stream, &lender);

  for (const int input : written_) {
    const Operands::Region& region = operands.regions()[input];
    if (!region.on_device) device.download(region.start, inputs[input], region.bytes, stream);
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!wanted_on_host_[i]) continue;
    auto copy = std::make_shared<Storage>(output_bytes_[i], "a result");
    device.download(copy->data(), outputs[i]->data(), output_bytes_[i], stream);
    outputs[i] = std::move(copy);
  }
  return outputs;
}

HostTensor SegmentProgram::result(int index, const Operands& operands, const Outputs& outputs) const {
  const ResultSpec& spec = lowered_.results[index];
  if (spec.views_input) return operands.view(spec.storage, spec.dtype, spec.layout);
  return {spec.dtype, spec.layout, outputs[spec.storage]};
}

Datum SegmentProgram::unfold(const Argument& returned, const Operands& operands, const Outputs& outputs) const {
  return std::visit(
      [&]<typename T>(const T& content) -> Datum {
        if constexpr (std::is_same_v<T, NodeRef>) {
          HostTensor tensor = result(content.index, operands, outputs);
          if (lowered_.is_number[content.index]) return as_number(tensor.dtype(), tensor.at(0));
          return {std::move(tensor)};
        } else if constexpr (std::is_same_v<T, ArgumentList>) {
          Data items;
          items.reserve(content.size());
          for (const Argument& item : content) items.push_back(unfold(item, operands, outputs));
          return {std::move(items)};
        } else {
          return {content};
        }
      },
      returned.value);
}

std::vector<Bits> SegmentProgram::answer(const Operands& operands, CallState& call) const {
  const HostTensor tensor = result(0, operands, execute(operands, call));
  std::vector<Bits> elements(tensor.count());
  for (int64_t i = 0; i < tensor.count(); ++i) elements[i] = load_bits(tensor.dtype(), tensor.address(i));
  return elements;
}

Data SegmentProgram::run(const Operands& operands, CallState& call) const {
  const Outputs outputs = execute(operands, call);
  for (const auto& [input, index] : lowered_.gradients) call.host.set_gradient(input, result(index, operands, outputs));
  Data results;
  results.reserve(lowered_.returned.size());
  for (const Argument& returned : lowered_.returned) results.push_back(unfold(returned, operands, outputs));
  return results;
}

}  // namespace isograd
