// The parts of CUDA's driver and of NVRTC that isograd calls, declared here so that it builds without their headers.
// headers_test holds every prototype, symbol and constant to cuda.h and nvrtc.h.
#pragma once

#include <cstddef>

// NOLINTBEGIN(readability-identifier-naming): the headers' own names, so that both declare the same types.
struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUgraph_st;
struct CUgraphExec_st;
struct CUgraphNode_st;
struct CUkern_st;
struct CUmod_st;
struct CUstream_st;
struct _nvrtcProgram;
// NOLINTEND(readability-identifier-naming)

namespace isograd::cuda {

using Address = unsigned long long;
using Stream = CUstream_st*;

inline constexpr int kSuccess = 0;
inline constexpr int kInvalidValue = 1;
inline constexpr int kOutOfMemory = 2;
inline constexpr int kInvalidContext = 201;
inline constexpr int kLaunchFailed = 719;
inline constexpr int kMultiprocessorCount = 16;
inline constexpr int kCapabilityMajor = 75;
inline constexpr int kCapabilityMinor = 76;
inline constexpr int kMostSharedBytesOfBlock = 97;
inline constexpr int kMostSharedBytesOfLaunch = 8;
inline constexpr int kNotCapturing = 0;
inline constexpr unsigned kEventWithoutTiming = 2;
inline constexpr unsigned kNonBlockingStream = 1;

struct Extents {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;
};

struct KernelNode {
  CUfunc_st* function = nullptr;
  Extents grid;
  Extents block;
  unsigned dynamic_shared_bytes = 0;
  void** parameters = nullptr;
  void** extra = nullptr;
  CUkern_st* kernel = nullptr;
  CUctx_st* context = nullptr;
};

// X(our name, the documented name, the symbol's suffix, the parameters). Each returns a status. All are in CUDA 12.0.
#define ISOGRAD_DRIVER_FUNCTIONS(X)                                                                             \
  X(init, cuInit, , (unsigned))                                                                                 \
  X(version, cuDriverGetVersion, , (int*))                                                                      \
  X(error_string, cuGetErrorString, , (int, const char**))                                                      \
  X(device_count, cuDeviceGetCount, , (int*))                                                                   \
  X(device, cuDeviceGet, , (int*, int))                                                                         \
  X(device_name, cuDeviceGetName, , (char*, int, int))                                                          \
  X(attribute, cuDeviceGetAttribute, , (int*, int, int))                                                        \
  X(retain_primary_context, cuDevicePrimaryCtxRetain, , (CUctx_st**, int))                                      \
  X(push_context, cuCtxPushCurrent, _v2, (CUctx_st*))                                                           \
  X(pop_context, cuCtxPopCurrent, _v2, (CUctx_st**))                                                            \
  X(wait_for_context, cuCtxSynchronize, , ())                                                                   \
  X(allocate, cuMemAlloc, _v2, (Address*, size_t))                                                              \
  X(free, cuMemFree, _v2, (Address))                                                                            \
  X(upload, cuMemcpyHtoDAsync, _v2, (Address, const void*, size_t, Stream))                                     \
  X(download, cuMemcpyDtoHAsync, _v2, (void*, Address, size_t, Stream))                                         \
  X(copy, cuMemcpyDtoDAsync, _v2, (Address, Address, size_t, Stream))                                           \
  X(wait_for_stream, cuStreamSynchronize, , (Stream))                                                           \
  X(create_stream, cuStreamCreate, , (Stream*, unsigned))                                                       \
  X(destroy_stream, cuStreamDestroy, _v2, (Stream))                                                             \
  X(create_event, cuEventCreate, , (CUevent_st**, unsigned))                                                    \
  X(record_event, cuEventRecord, , (CUevent_st*, Stream))                                                       \
  X(wait_for_event, cuEventSynchronize, , (CUevent_st*))                                                        \
  X(destroy_event, cuEventDestroy, _v2, (CUevent_st*))                                                          \
  X(stream_id, cuStreamGetId, , (Stream, unsigned long long*))                                                  \
  X(capture_status, cuStreamIsCapturing, , (Stream, int*))                                                      \
  X(load_module, cuModuleLoadData, , (CUmod_st**, const void*))                                                 \
  X(unload_module, cuModuleUnload, , (CUmod_st*))                                                               \
  X(find_function, cuModuleGetFunction, , (CUfunc_st**, CUmod_st*, const char*))                                \
  X(set_attribute, cuFuncSetAttribute, , (CUfunc_st*, int, int))                                                \
  X(launch, cuLaunchKernel, ,                                                                                   \
    (CUfunc_st*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Stream, void**, void**)) \
  X(create_graph, cuGraphCreate, , (CUgraph_st**, unsigned))                                                    \
  X(destroy_graph, cuGraphDestroy, , (CUgraph_st*))                                                             \
  X(add_node, cuGraphAddKernelNode, _v2,                                                                        \
    (CUgraphNode_st**, CUgraph_st*, CUgraphNode_st* const*, size_t, const KernelNode*))                         \
  X(instantiate, cuGraphInstantiate, WithFlags, (CUgraphExec_st**, CUgraph_st*, unsigned long long))            \
  X(update_node, cuGraphExecKernelNodeSetParams, _v2, (CUgraphExec_st*, CUgraphNode_st*, const KernelNode*))    \
  X(launch_instance, cuGraphLaunch, , (CUgraphExec_st*, Stream))                                                \
  X(destroy_instance, cuGraphExecDestroy, , (CUgraphExec_st*))

#define ISOGRAD_NVRTC_FUNCTIONS(X)                                                            \
  X(version, nvrtcVersion, , (int*, int*))                                                    \
  X(architecture_count, nvrtcGetNumSupportedArchs, , (int*))                                  \
  X(architectures, nvrtcGetSupportedArchs, , (int*))                                          \
  X(create, nvrtcCreateProgram, ,                                                             \
    (_nvrtcProgram**, const char*, const char*, int, const char* const*, const char* const*)) \
  X(destroy, nvrtcDestroyProgram, , (_nvrtcProgram**))                                        \
  X(compile, nvrtcCompileProgram, , (_nvrtcProgram*, int, const char* const*))                \
  X(log_size, nvrtcGetProgramLogSize, , (_nvrtcProgram*, size_t*))                            \
  X(log, nvrtcGetProgramLog, , (_nvrtcProgram*, char*))                                       \
  X(ptx_size, nvrtcGetPTXSize, , (_nvrtcProgram*, size_t*))                                   \
  X(ptx, nvrtcGetPTX, , (_nvrtcProgram*, char*))                                              \
  X(cubin_size, nvrtcGetCUBINSize, , (_nvrtcProgram*, size_t*))                               \
  X(cubin, nvrtcGetCUBIN, , (_nvrtcProgram*, char*))

// NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator.
#define ISOGRAD_FUNCTION_POINTER(name, documented, suffix, parameters) int(*name) parameters = nullptr;

// Filled in from libcuda, or by the emulator.
struct Driver {
  ISOGRAD_DRIVER_FUNCTIONS(ISOGRAD_FUNCTION_POINTER)
};

struct NvrtcFunctions {
  ISOGRAD_NVRTC_FUNCTIONS(ISOGRAD_FUNCTION_POINTER)
};

}  // namespace isograd::cuda
