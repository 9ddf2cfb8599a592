#!/bin/bash
# Holds the declarations in cuda/api.h to NVIDIA's headers, by compiling the two together.
set -euo pipefail
include=${CUDA_HOME:-/usr/local/cuda}/include
if [[ -z ${CUDA_HOME:-} && ! -f $include/cuda.h ]]; then
  echo "skipped: CUDA's headers are not installed"
  # Without a report, Bazel would write one in which the test passed.
  echo '<testsuites><testsuite><testcase name="headers"><skipped/></testcase></testsuite></testsuites>' \
    >"${XML_OUTPUT_FILE:-/dev/null}"
  exit
fi

g++ -std=c++20 -fsyntax-only -I. -isystem "$include" -x c++ - <<'END'
#include <cuda.h>
#include <nvrtc.h>

#include <string_view>
#include <type_traits>

#include "cuda/api.h"

using namespace isograd::cuda;

// What api.h calls a type of the headers'.
template <typename T> struct Ours { using Type = std::conditional_t<std::is_enum_v<T> && sizeof(T) == sizeof(int), int, T>; };
template <> struct Ours<void> { using Type = void; };
template <> struct Ours<CUstreamCaptureStatus*> { using Type = Ours<CUstreamCaptureStatus>::Type*; };
template <> struct Ours<const CUDA_KERNEL_NODE_PARAMS*> { using Type = const KernelNode*; };
template <typename T> requires std::is_pointer_v<T> struct Ours<T> { using Type = T; };
template <typename Result, typename... Parameters> struct Ours<Result(Parameters...)> {
  using Type = typename Ours<Result>::Type(typename Ours<Parameters>::Type...);
};

#define TEXT(name) #name
#define CHECK(name, documented, suffix, parameters) \
  static_assert(std::is_same_v<Ours<decltype(documented)>::Type, int parameters>, #documented); \
  static_assert(std::string_view(TEXT(documented)) == #documented #suffix);
ISOGRAD_DRIVER_FUNCTIONS(CHECK)
ISOGRAD_NVRTC_FUNCTIONS(CHECK)

static_assert(kSuccess == CUDA_SUCCESS && kSuccess == NVRTC_SUCCESS);
static_assert(kInvalidValue == CUDA_ERROR_INVALID_VALUE && kOutOfMemory == CUDA_ERROR_OUT_OF_MEMORY);
static_assert(kInvalidContext == CUDA_ERROR_INVALID_CONTEXT && kLaunchFailed == CUDA_ERROR_LAUNCH_FAILED);
static_assert(kMultiprocessorCount == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
static_assert(kCapabilityMajor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(kCapabilityMinor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
static_assert(kMostSharedBytesOfBlock == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
static_assert(kMostSharedBytesOfLaunch == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
static_assert(kNotCapturing == CU_STREAM_CAPTURE_STATUS_NONE);
static_assert(kEventWithoutTiming == CU_EVENT_DISABLE_TIMING && kNonBlockingStream == CU_STREAM_NON_BLOCKING);

#define FIELD(ours, theirs) static_assert(offsetof(KernelNode, ours) == offsetof(CUDA_KERNEL_NODE_PARAMS, theirs));
FIELD(function, func)
FIELD(grid.x, gridDimX)
FIELD(grid.z, gridDimZ)
FIELD(block.x, blockDimX)
FIELD(block.z, blockDimZ)
FIELD(dynamic_shared_bytes, sharedMemBytes)
FIELD(parameters, kernelParams)
FIELD(extra, extra)
FIELD(kernel, kern)
FIELD(context, ctx)
static_assert(sizeof(KernelNode) == sizeof(CUDA_KERNEL_NODE_PARAMS));
END
