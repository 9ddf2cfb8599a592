// What emulated kernels call, and the header that lets a C compiler take their source.
#pragma once

#include <cstdint>
#include <string_view>

namespace isograd::cuda::emulator {

// As in kHeader. A module has a pointer to it, named `machine`.
struct Machine {
  unsigned thread = 0;
  unsigned block = 0;
  unsigned threads = 0;
  unsigned blocks = 0;
  void* (*access)(const void* address, unsigned bytes, int is_write) = nullptr;
  void* (*shared)(unsigned bytes) = nullptr;  // 0 asks for what the launch has given.
  void (*barrier)(int line) = nullptr;
  uint64_t (*shuffle)(unsigned mask, uint64_t value, int distance, int line) = nullptr;
  uint64_t (*mul_high)(uint64_t, uint64_t) = nullptr;
  float (*from_f16)(uint16_t) = nullptr;
  uint16_t (*to_f16)(float) = nullptr;
  float (*fma_f32)(float, float, float) = nullptr;
  double (*fma_f64)(double, double, double) = nullptr;
  // A double holds every result of these on a float, and rounding a square root twice is harmless.
  double (*sqrt)(double) = nullptr;
  double (*floor)(double) = nullptr;
  double (*ceil)(double) = nullptr;
  double (*trunc)(double) = nullptr;
  double (*rint)(double) = nullptr;
};

// As in kHeader. A module has one under each kernel's name.
struct Entry {
  void (*run)(const uint64_t* arguments);
  unsigned words;
  unsigned most_threads;
};

inline constexpr std::string_view kHeader = R"(
typedef _Bool bool;
typedef unsigned long long word;
struct place { unsigned x; };
struct machine {
  struct place thread, block, threads, blocks;
  void* (*access)(const void*, unsigned, int);
  void* (*shared)(unsigned);
  void (*barrier)(int);
  word (*shuffle)(unsigned, word, int, int);
  word (*mul_high)(word, word);
  float (*from_f16)(unsigned short);
  unsigned short (*to_f16)(float);
  float (*fma_f32)(float, float, float);
  double (*fma_f64)(double, double, double);
  double (*sqrt_f64)(double), (*floor_f64)(double), (*ceil_f64)(double), (*trunc_f64)(double), (*rint_f64)(double);
};
static struct machine* m;
struct machine** const machine = &m;
struct entry { void (*run)(const word*); unsigned words, most_threads; };
union single { unsigned bits; float value; };
union twice { long long bits; double value; };

#define KERNEL(name, words, threads, resident) \
  static void run_##name(const word*); \
  const struct entry name = {run_##name, words, threads}; \
  static void run_##name(const word* arguments)
#define ARGUMENT(i) arguments[i]
#define GLOBAL(address) (address)
#define SHARED(type, name, count) type* const name = m->shared(sizeof(type) * (count))
#define SHARED_OF_LAUNCH(name) unsigned char* const name = m->shared(0)
#define READ(type, pointer) (*(const type*)m->access(pointer, sizeof(type), 0))
#define WRITE(type, pointer) (*(type*)m->access(pointer, sizeof(type), 1))
#define UNROLL
#define UNROLL_8
#define ROLLED
#define HELPER static inline
#define pinned(at) (at)
#define from_f16(h) m->from_f16(h)
#define round_to_f16(x) m->to_f16(x)

#define threadIdx m->thread
#define blockIdx m->block
#define blockDim m->threads
#define gridDim m->blocks
#define __align__(bytes)
#define __syncthreads() m->barrier(__LINE__)
#define __shfl_xor_sync(mask, x, distance) ({ \
  union { word bits; __typeof__((x) + 0) value; } offered = {0}; \
  offered.value = (x); \
  offered.bits = m->shuffle(mask, offered.bits, distance, __LINE__); \
  offered.value; })
#define __uint_as_float(x) ((union single){.bits = (x)}).value
#define __float_as_uint(x) ((union single){.value = (x)}).bits
#define __longlong_as_double(x) ((union twice){.bits = (x)}).value
#define __double_as_longlong(x) ((union twice){.value = (x)}).bits
#define __umulhi(a, b) ((unsigned)((word)(unsigned)(a) * (unsigned)(b) >> 32))
#define __umul64hi m->mul_high
#define __fadd_rn(a, b) ((a) + (b))
#define __fsub_rn(a, b) ((a) - (b))
#define __fmul_rn(a, b) ((a) * (b))
#define __fdiv_rn(a, b) ((a) / (b))
#define __dadd_rn __fadd_rn
#define __dsub_rn __fsub_rn
#define __dmul_rn __fmul_rn
#define __ddiv_rn __fdiv_rn
#define __fmaf_rn m->fma_f32
#define __fma_rn m->fma_f64
#define __fsqrt_rn (float)m->sqrt_f64
#define __dsqrt_rn m->sqrt_f64
#define fabsf(x) __uint_as_float(__float_as_uint(x) & 0x7fffffff)
#define fabs(x) __longlong_as_double(__double_as_longlong(x) & 0x7fffffffffffffffll)
#define floorf (float)m->floor_f64
#define floor m->floor_f64
#define ceilf (float)m->ceil_f64
#define ceil m->ceil_f64
#define truncf (float)m->trunc_f64
#define trunc m->trunc_f64
#define rintf (float)m->rint_f64
#define rint m->rint_f64
)";

}  // namespace isograd::cuda::emulator
