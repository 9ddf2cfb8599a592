#include "cuda/device.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/limits.h"

namespace isograd::cuda {
namespace {

constexpr int64_t kLeastIdleBytesToFree = int64_t{64} << 20;
constexpr int64_t kSmallBlock = 512;
constexpr int64_t kLargestStagedUpload = 1 << 16;

}  // namespace

Device::Scope::Scope(const Device& device) : driver_(device.driver_) {
  device.check(driver_.push_context(device.context_), "enter the GPU's context");
}

Device::Scope::~Scope() {
  CUctx_st* popped = nullptr;
  driver_.pop_context(&popped);
}

Device::Device(const Driver& driver, int ordinal, const std::function<Compiler(const Facts&)>& make_compiler,
               Options options)
    : driver_(driver), options_(options) {
  check(driver_.init(0), "start the NVIDIA driver");
  int count = 0;
  check(driver_.device_count(&count), "count the GPUs");
  require(ordinal >= 0 && ordinal < count, "there is no GPU number ", ordinal, ": the driver has ", count);
  int device = 0;
  check(driver_.device(&device, ordinal), "find the GPU");
  const auto attribute = [&](int which) {
    int value = 0;
    check(driver_.attribute(&value, which, device), "describe the GPU");
    return value;
  };
  std::array<char, 256> name{};
  check(driver_.device_name(name.data(), name.size(), device), "describe the GPU");
  int version = 0;
  check(driver_.version(&version), "tell its version");
  facts_ = {name.data(), 10 * attribute(kCapabilityMajor) + attribute(kCapabilityMinor),
            attribute(kMultiprocessorCount), attribute(kMostSharedBytesOfBlock), version / 1000};
  compiler_ = make_compiler(facts_);
  // It is never released: the process's other users of the GPU share it.
  check(driver_.retain_primary_context(&context_, device), "open the GPU's context");
  const Scope scope(*this);
  check(driver_.create_stream(&side_stream_, kNonBlockingStream), "create a stream");
}

Device::~Device() {
  clean_up([this] { driver_.destroy_stream(side_stream_); });
  kernels_.clear();
  free_idle_blocks();
}

void Device::check(int status, const char* doing) const {
  if (status == kSuccess) return;
  // PyTorch's words, which searches for a batch size look for.
  if (status == kOutOfMemory) fail_as(Error::Kind::kMemory, "CUDA out of memory. It could not ", doing);
  const char* reason = nullptr;
  driver_.error_string(status, &reason);
  fail("CUDA could not ", doing, ": ", reason == nullptr ? "an unknown error" : reason, " (status ", status, ")");
}

void Device::clean_up(const std::function<void()>& calls) const noexcept {
  if (driver_.push_context(context_) != kSuccess) return;
  calls();
  CUctx_st* popped = nullptr;
  driver_.pop_context(&popped);
}

void Device::free_idle_blocks() const noexcept {
  if (idle_blocks_.empty()) return;
  clean_up([&] {
    driver_.wait_for_context();
    for (const auto& [key, block] : idle_blocks_) driver_.free(block);
  });
  idle_blocks_.clear();
  idle_bytes_ = 0;
}

// Idle blocks that fit nothing pile up as shapes change, and the host's own allocator may need their room.
Address Device::allocate_block(int64_t bytes) const {
  if (idle_bytes_ > std::max(kLeastIdleBytesToFree, 2 * most_used_bytes_)) free_idle_blocks();
  Address block = 0;
  int status = driver_.allocate(&block, bytes);
  if (status == kOutOfMemory) {
    free_idle_blocks();
    status = driver_.allocate(&block, bytes);
  }
  if (status != kSuccess) {
    check(status, cat("allocate ", format_bytes(bytes), ", beside isograd's ", format_bytes(used_bytes_)).c_str());
  }
  return block;
}

void Device::release(BlockKey key, Address block) const noexcept {
  const std::scoped_lock lock(memory_mutex_);
  used_bytes_ -= key.second;
  idle_bytes_ += key.second;
  idle_blocks_.emplace(key, block);
  if (!options_.reuses_memory) free_idle_blocks();
}

std::shared_ptr<std::byte> Device::allocate(int64_t bytes, void* stream) const {
  const Scope scope(*this);
  BlockKey key(0, std::max<int64_t>(bytes, options_.reuses_memory ? kSmallBlock : 1));
  check(driver_.stream_id(static_cast<Stream>(stream), &key.first), "identify the stream");
  Address block = 0;
  {
    const std::scoped_lock lock(memory_mutex_);
    const auto fit = idle_blocks_.lower_bound(key);
    if (fit != idle_blocks_.end() && fit->first.first == key.first && fit->first.second / 2 <= key.second) {
      std::tie(key, block) = *fit;
      idle_blocks_.erase(fit);
      idle_bytes_ -= key.second;
    } else {
      block = allocate_block(key.second);
    }
    used_bytes_ += key.second;
    most_used_bytes_ = std::max(most_used_bytes_, used_bytes_);
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are integers.
  return {reinterpret_cast<std::byte*>(block), [this, key, block](std::byte*) { release(key, block); }};
}

// The driver reads pageable memory before it returns, but the caller's may be pinned.
void Device::upload(std::byte* device, const std::byte* host, int64_t bytes, void* stream) const {
  if (bytes == 0) return;
  const Scope scope(*this);
  const std::vector<std::byte> staged(host, host + (bytes <= kLargestStagedUpload ? bytes : 0));
  check(driver_.upload(address_of(device), staged.empty() ? host : staged.data(), bytes, static_cast<Stream>(stream)),
        "copy to the GPU");
  if (staged.empty()) check(driver_.wait_for_stream(static_cast<Stream>(stream)), "finish the stream's work");
}

void Device::download(std::byte* host, const std::byte* device, int64_t bytes, void* stream) const {
  const Scope scope(*this);
  if (bytes > 0)
    check(driver_.download(host, address_of(device), bytes, static_cast<Stream>(stream)), "copy from the GPU");
  check(driver_.wait_for_stream(static_cast<Stream>(stream)), "finish the stream's work");
}

Device::Mark Device::mark(void* stream) const {
  const Scope scope(*this);
  CUevent_st* event = nullptr;
  check(driver_.create_event(&event, kEventWithoutTiming), "create an event");
  Mark owned(event, [this](CUevent_st* done) { clean_up([&] { driver_.destroy_event(done); }); });
  check(driver_.record_event(event, static_cast<Stream>(stream)), "record an event");
  return owned;
}

void Device::download_after(const Mark& mark, std::byte* host, const std::byte* device, int64_t bytes) const {
  const Scope scope(*this);
  check(driver_.wait_for_event(mark.get()), "finish the stream's work");
  download(host, device, bytes, side_stream_);
}

void Device::copy(std::byte* to, const std::byte* from, int64_t bytes, void* stream) const {
  const Scope scope(*this);
  if (bytes > 0)
    check(driver_.copy(address_of(to), address_of(from), bytes, static_cast<Stream>(stream)), "copy on the GPU");
}

void Device::load(std::span<const KernelSource> sources) const {
  const std::vector<Image> images = compiler_(sources);
  const Scope scope(*this);
  std::shared_ptr<CUmod_st> module;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (i == 0 || images[i] != images[i - 1]) {
      CUmod_st* loaded = nullptr;
      check(driver_.load_module(&loaded, images[i]->c_str()), "load a kernel");
      module.reset(loaded, [this](CUmod_st* done) {
        clean_up([&] {
          driver_.wait_for_context();
          driver_.unload_module(done);
        });
      });
    }
    CUfunc_st* function = nullptr;
    check(driver_.find_function(&function, module.get(), sources[i].name.c_str()), "find a kernel");
    if (sources[i].takes_shared) {
      check(driver_.set_attribute(function, kMostSharedBytesOfLaunch, facts_.shared_bytes),
            "give a kernel its shared memory");
    }
    kernels_[sources[i].name].function = {module, function};
  }
}

std::vector<std::shared_ptr<CUfunc_st>> Device::functions(std::span<const KernelSource> sources) const {
  const std::scoped_lock lock(kernels_mutex_);
  std::vector<KernelSource> missing;
  for (const KernelSource& source : sources) {
    if (!kernels_.contains(source.name)) missing.push_back(source);
  }
  if (!missing.empty()) load(missing);
  std::vector<std::shared_ptr<CUfunc_st>> functions;
  functions.reserve(sources.size());
  for (const KernelSource& source : sources) {
    Loaded& loaded = kernels_.at(source.name);
    loaded.last_use = ++kernel_uses_;
    functions.push_back(loaded.function);
  }
  if (kernels_.size() > options_.most_idle_kernels) {
    std::erase_if(kernels_, [&](const auto& entry) {
      return kernel_uses_ - entry.second.last_use > options_.most_idle_kernels / 2;
    });
  }
  return functions;
}

}  // namespace isograd::cuda
