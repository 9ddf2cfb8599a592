// One GPU, real or emulated, through its primary context: its memory, and the kernels that are loaded on it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "cuda/api.h"
#include "cuda/emit/launch_plan.h"
#include "ir/executable.h"

namespace isograd::cuda {

inline Address address_of(const std::byte* pointer) { return reinterpret_cast<Address>(pointer); }

// For each kernel, what the driver loads it from. Several may share one image.
using Image = std::shared_ptr<const std::string>;
using Compiler = std::function<std::vector<Image>(std::span<const KernelSource> sources)>;

// It must outlive its memory and its functions.
class Device final : public Accelerator {
 public:
  struct Facts {
    std::string name;
    int architecture = 0;  // 90 for sm_90.
    int multiprocessors = 0;
    int shared_bytes = 0;  // The most for one block.
    int driver_major = 0;
  };

  struct Options {
    // Without this, an allocation has exactly the size asked for, so that a checker sees every overrun.
    bool reuses_memory = true;
    size_t most_idle_kernels = 4096;
  };

  // Makes the device's context the thread's current one while it lives.
  class Scope {
   public:
    explicit Scope(const Device& device);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    const Driver& driver_;
  };

  // Throws an Error if the driver does not start, or has no such device.
  Device(const Driver& driver, int ordinal, const std::function<Compiler(const Facts&)>& make_compiler,
         Options options);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() override;

  [[nodiscard]] const Driver& driver() const { return driver_; }
  [[nodiscard]] const Facts& facts() const { return facts_; }
  // Throws an Error for a status of failure.
  void check(int status, const char* doing) const;
  // For destructors: runs the calls in the context, unless the driver has shut down already.
  void clean_up(const std::function<void()>& calls) const noexcept;

  [[nodiscard]] std::shared_ptr<std::byte> allocate(int64_t bytes, void* stream) const override;
  void upload(std::byte* device, const std::byte* host, int64_t bytes, void* stream) const override;
  void download(std::byte* host, const std::byte* device, int64_t bytes, void* stream) const override;
  void copy(std::byte* to, const std::byte* from, int64_t bytes, void* stream) const;

  // A point in a stream's work.
  using Mark = std::shared_ptr<CUevent_st>;
  [[nodiscard]] Mark mark(void* stream) const;
  // Waits only for the work before the mark.
  void download_after(const Mark& mark, std::byte* host, const std::byte* device, int64_t bytes) const;

  // Compiles those that are not loaded yet. Each function keeps its module loaded.
  [[nodiscard]] std::vector<std::shared_ptr<CUfunc_st>> functions(std::span<const KernelSource> sources) const;

 private:
  // Memory is reused only on the stream that it was allocated for, whose order makes that safe.
  using BlockKey = std::pair<unsigned long long, int64_t>;  // The stream's id, and the bytes.

  struct Loaded {
    std::shared_ptr<CUfunc_st> function;
    uint64_t last_use = 0;
  };

  Address allocate_block(int64_t bytes) const;
  void release(BlockKey key, Address block) const noexcept;
  void free_idle_blocks() const noexcept;
  void load(std::span<const KernelSource> sources) const;

  const Driver& driver_;
  Options options_;
  CUctx_st* context_ = nullptr;
  Stream side_stream_ = nullptr;  // It has only downloads that are ready, and waits for no other stream.
  Facts facts_;
  Compiler compiler_;

  mutable std::mutex memory_mutex_;
  mutable std::multimap<BlockKey, Address> idle_blocks_;
  mutable int64_t idle_bytes_ = 0;
  mutable int64_t used_bytes_ = 0;
  mutable int64_t most_used_bytes_ = 0;

  mutable std::mutex kernels_mutex_;
  mutable std::unordered_map<std::string, Loaded> kernels_;
  mutable uint64_t kernel_uses_ = 0;
};

}  // namespace isograd::cuda
