// Compiles kernels with NVRTC, under the flags that keep the arithmetic's bits.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cuda/cubin_cache.h"
#include "cuda/emit/launch_plan.h"
#include "cuda/libraries.h"

namespace isograd::cuda {

// Only this architecture has `wgmma`, and only under its name with an "a".
inline constexpr int kWarpgroupArchitecture = 90;

struct Compiled {
  std::string ptx;
  std::string cubin;  // Empty where NVRTC is older than the architecture; the driver then finishes the PTX.
  std::string log;    // With ptxas's count of registers and spills.
};

class Nvrtc {
 public:
  // `architecture` is 90 for sm_90. Throws an Error if NVRTC is missing, or no longer supports it.
  explicit Nvrtc(int architecture, int newest_major = kNewestMajor);

  // Of text that follows the prelude. Throws an Error if it does not compile, or fails the audit.
  [[nodiscard]] Compiled compile(const std::string& text) const;
  // Compiles each kernel, in parallel.
  [[nodiscard]] std::vector<Compiled> compile_all(std::span<const KernelSource> sources) const;
  // What the driver can load of each kernel, from the cache or into it.
  [[nodiscard]] std::vector<std::string> images(std::span<const KernelSource> sources, const CubinCache& cache) const;

 private:
  const NvrtcFunctions& nvrtc_;
  std::string version_;
  std::vector<std::string> options_;
};

}  // namespace isograd::cuda
