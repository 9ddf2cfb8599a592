#include "cuda/emit/scalars.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/substitute.h>

#include <array>
#include <charconv>
#include <cmath>
#include <set>

#include "base/error.h"
#include "cuda/emit/launch_plan.h"
#include "ir/math/functions.h"
#include "ir/math/scalar.h"

namespace isograd::cuda {
namespace {

using absl::StrCat;
using absl::Substitute;

// The emulator's header defines its own of all that is under __CUDACC__.
constexpr std::string_view kPrelude = R"(typedef float f32;
typedef double f64;
typedef long long i64;
typedef int i32;
typedef short i16;
typedef signed char i8;
typedef unsigned long long u64;
typedef unsigned u32;
typedef unsigned short f16, bf16;
typedef unsigned char u8;

#ifdef __CUDACC__
#define KERNEL(name, words, threads, resident) \
  struct name##_arguments { u64 word[words]; }; \
  extern "C" __global__ void __launch_bounds__(threads, resident) name(const name##_arguments arguments)
#define ARGUMENT(i) arguments.word[i]
#define GLOBAL(address) __cvta_global_to_generic(address)
#define SHARED(type, name, count) __shared__ __align__(16) type name[count]
#define SHARED_OF_LAUNCH(name) extern __shared__ __align__(1024) u8 name[]
#define READ(type, pointer) (*(const type*)(pointer))
#define WRITE(type, pointer) (*(type*)(pointer))
#define UNROLL _Pragma("unroll")
#define UNROLL_8 _Pragma("unroll 8")
#define ROLLED _Pragma("unroll 1")
#define HELPER static __device__ __forceinline__
// Keeps the compiler from computing an address again inside each test that uses it.
HELPER void* pinned(void* at) { u64 a = __cvta_generic_to_global(at); asm("" : "+l"(a)); return GLOBAL(a); }
HELPER f32 from_f16(f16 h) { f32 x; asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(h)); return x; }
HELPER f16 round_to_f16(f32 x) { f16 h; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(x)); return h; }
#endif

#define TABLE(i) READ(u64, (const u64*)GLOBAL(ARGUMENT(0)) + (i))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define SHUFFLE(value, distance) __shfl_xor_sync(0xffffffffu, value, distance)

// For 0 <= n < 2^31.
HELPER i32 quotient(i32 n, u64 reciprocal) { return (i32)((__umulhi(n, (u32)reciprocal) + n) >> (reciprocal >> 32)); }
HELPER f32 quiet_f32(f32 x) { return x != x ? __uint_as_float(0x7fc00000u) : x; }
HELPER f64 quiet_f64(f64 x) { return x != x ? __longlong_as_double(0x7ff8000000000000ll) : x; }

// These two take no NaN but the canonical one.
HELPER f16 to_f16(f32 x) { return x != x ? 0x7e00 : round_to_f16(x); }
HELPER bf16 to_bf16(f32 x) { const u32 w = __float_as_uint(x); return (bf16)((w + 0x7fff + (w >> 16 & 1)) >> 16); }
HELPER f32 from_bf16(bf16 h) { return __uint_as_float((u32)h << 16); }

// Equal operands differ at most in the sign of a zero.
#define EXTREME(name, type, to_bits, from_bits, beats, sign) HELPER type name(type a, type b) { \
  return a == b ? from_bits(to_bits(a) sign to_bits(b)) : (a beats b) | (a != a) ? a : b; }
EXTREME(min_f64, f64, __double_as_longlong, __longlong_as_double, <, |)
EXTREME(max_f64, f64, __double_as_longlong, __longlong_as_double, >, &)
#if __CUDA_ARCH__ >= 800
HELPER f32 min_f32(f32 a, f32 b) { f32 x; asm("min.NaN.f32 %0, %1, %2;" : "=f"(x) : "f"(a), "f"(b)); return x; }
HELPER f32 max_f32(f32 a, f32 b) { f32 x; asm("max.NaN.f32 %0, %1, %2;" : "=f"(x) : "f"(a), "f"(b)); return x; }
#else
EXTREME(min_f32, f32, __float_as_uint, __uint_as_float, <, |)
EXTREME(max_f32, f32, __float_as_uint, __uint_as_float, >, &)
#endif

// Copies a vector, or else zeros, to shared memory. A thread can wait for all but its latest groups of copies.
#if __CUDA_ARCH__ >= 800
#define START_COPY(type, to, from, is_real) asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" \
  :: "r"((u32)__cvta_generic_to_shared(to)), "l"(__cvta_generic_to_global(from)), "r"((is_real) ? 16 : 0) : "memory")
#define END_COPIES() asm volatile("cp.async.commit_group;" ::: "memory")
#define AWAIT_COPIES(latest) asm volatile("cp.async.wait_group %0;" :: "n"((int)(latest)) : "memory")
#else
#define START_COPY(type, to, from, is_real) { type copied = {{0}}; if (is_real) copied = READ(type, from); WRITE(type, to) = copied; }
#define END_COPIES()
#define AWAIT_COPIES(latest)
#endif

// A warp adds the product of 16 x 32 and 32 x 8 bytes to 16 x 8 totals, in the fragments of mma.m16n8k32.
HELPER void mma_i8(i32* top, i32* bottom, i32 a0, i32 a1, i32 a2, i32 a3, i32 b0, i32 b1) {
#if __CUDA_ARCH__ >= 800
  asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(top[0]), "+r"(top[1]), "+r"(bottom[0]), "+r"(bottom[1])
      : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1));
#else
#define JOINED(low, high) ((u64)(u32)(high) << 32 | (u32)(low))
  const int lane = threadIdx.x % 32;
  ROLLED for (int part = 0; part < 4; ++part) {
    const u64 upper = SHUFFLE(JOINED(a0, a2), lane % 4 ^ part), lower = SHUFFLE(JOINED(a1, a3), lane % 4 ^ part);
    UNROLL for (int c = 0; c < 2; ++c) {
      const u64 b = SHUFFLE(JOINED(b0, b1), lane ^ ((lane % 4 * 2 + c) * 4 + part));
      UNROLL for (int at = 0; at < 64; at += 8) {
        top[c] = (i32)((u32)top[c] + (u32)((i8)(upper >> at) * (i8)(b >> at)));
        bottom[c] = (i32)((u32)bottom[c] + (u32)((i8)(lower >> at) * (i8)(b >> at)));
      }
    }
  }
#endif
}
)";

// In the patterns below, $0 to $2 are the operands. The callers have ruled out the ops that a type lacks.
const char* comparison_pattern(Op op) {
  return op == Op::kEq ? "$0 == $1" : op == Op::kNe ? "$0 != $1" : op == Op::kLt ? "$0 < $1" : "$0 <= $1";
}

// $3 is the type, $4 the intrinsics' letter for it, and $5 the math library's.
const char* float_pattern(Op op) {
  switch (op) {
    case Op::kQuiet: return "quiet_$3($0)";
    case Op::kNeg: return "-$0";
    case Op::kAbs: return "fabs$5($0)";
    case Op::kSqrt: return "__$4sqrt_rn($0)";
    case Op::kFloor: return "floor$5($0)";
    case Op::kCeil: return "ceil$5($0)";
    case Op::kTrunc: return "trunc$5($0)";
    case Op::kRound: return "rint$5($0)";
    case Op::kAdd: return "__$4add_rn($0, $1)";
    case Op::kSub: return "__$4sub_rn($0, $1)";
    case Op::kMul: return "__$4mul_rn($0, $1)";
    case Op::kDiv: return "__$4div_rn($0, $1)";
    case Op::kMin: return "min_$3($0, $1)";
    case Op::kMax: return "max_$3($0, $1)";
    case Op::kFma: return "__fma$5_rn($0, $1, $2)";
    default: fail_internally(op, " is not defined on floats");
  }
}

// $3 is the type, $4 an unsigned one that wraps for it, $5 its width, and $6 the highest bit of $4.
const char* integer_pattern(Op op, DType type) {
  switch (op) {
    case Op::kQuiet: return "$0";
    case Op::kNeg: return "($3)(0 - ($4)$0)";
    case Op::kAbs: return "($3)($0 < 0 ? 0 - ($4)$0 : ($4)$0)";
    case Op::kAdd: return "($3)(($4)$0 + ($4)$1)";
    case Op::kSub: return "($3)(($4)$0 - ($4)$1)";
    case Op::kMul: return "($3)(($4)$0 * ($4)$1)";
    case Op::kDiv: return "($3)($1 == 0 ? 0 : $1 == -1 ? 0 - ($4)$0 : ($4)($0 / $1))";
    case Op::kRem: return "($3)($1 == 0 || $1 == -1 ? 0 : $0 % $1)";
    case Op::kMin: return "($3)($0 < $1 ? $0 : $1)";
    case Op::kMax: return "($3)($0 < $1 ? $1 : $0)";
    case Op::kMulHigh: return type == DType::kI64 ? "($3)__umul64hi(($4)$0, ($4)$1)" : "($3)__umulhi(($4)$0, ($4)$1)";
    case Op::kNot: return type == DType::kBool ? "!$0" : "($3)~$0";
    case Op::kAnd: return "($3)($0 & $1)";
    case Op::kOr: return "($3)($0 | $1)";
    case Op::kXor: return "($3)($0 ^ $1)";
    case Op::kShiftLeft: return "($3)(($4)$1 >= $5 ? 0 : ($4)$0 << $1)";
    case Op::kShiftRight: return "($3)($0 >> (($4)$1 >= $5 ? $6 : $1))";
    case Op::kShiftRightLogical: return "($3)(($4)$1 >= $5 ? 0 : ($4)$0 >> $1)";
    default: fail_internally(op, " is not defined on integers");
  }
}

std::string converted(DType to, DType from, const std::string& value) {
  if (to == from) return value;
  if (is_half(to)) return Substitute("to_$0($1)", value_type(to), value);
  if (is_half(from)) return Substitute("from_$0($1)", value_type(from), value);
  if (to == DType::kBool) return value + " != 0";
  if (is_float(to) || !is_float(from)) return Substitute("($0)$1", value_type(to), value);
  return Substitute("($1)($0 != $0 ? 0 : $0 >= ($2)$3 ? $3 : $0 <= ($2)$4 ? $4 : ($1)$0)", value, value_type(to),
                    value_type(from), identity(Op::kMin, to), identity(Op::kMax, to));
}

std::string to_bits(DType dtype, const std::string& value) {
  if (dtype == DType::kF32) return StrCat("__float_as_uint(", value, ")");
  return dtype == DType::kF64 ? StrCat("__double_as_longlong(", value, ")") : value;
}

std::set<std::pair<DType, Bits>> constants_of_math_functions() {
  std::set<std::pair<DType, Bits>> constants;
  for (const OpInfo& facts : all_ops()) {
    if (facts.op_class != OpClass::kMath) continue;
    for (const DType type : {DType::kF32, DType::kF64}) {
      for (const Node& node : math_definition(facts.op, type).nodes) {
        // Small integers and round fractions are too likely to be sizes.
        const bool is_round = is_float(node.dtype) ? (node.constant & 0xfff) == 0 : node.constant < 0x10000;
        if (node.op == Op::kConstant && !is_round) constants.emplace(node.dtype, node.constant);
      }
    }
  }
  return constants;
}

}  // namespace

std::string_view prelude() { return kPrelude; }

std::string value_type(DType dtype) { return std::string(name_of(dtype)); }

std::string memory_type(DType dtype) { return value_type(dtype == DType::kBool ? DType::kU8 : dtype); }

std::string from_bits(DType dtype, const std::string& word) {
  if (dtype == DType::kF32) return StrCat("__uint_as_float((u32)", word, ")");
  if (dtype == DType::kF64) return StrCat("__longlong_as_double((i64)", word, ")");
  return Substitute("(($0)$1)", value_type(dtype), word);
}

std::string literal(DType dtype, Bits bits) {
  const double value = to_double(dtype, bits);
  if (!is_float(dtype) && std::abs(value) < 0x1p30) return from_bits(dtype, StrCat(to_int(dtype, bits)));
  const bool is_ordinary = value == 0 || (std::abs(value) > 0x1p-126 && std::isfinite(value));
  if (is_half(dtype) || !is_float(dtype) || !is_ordinary) {
    return from_bits(dtype, StrCat("0x", absl::Hex(bits), "ull"));
  }
  std::array<char, 32> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), std::abs(value), std::chars_format::hex).ptr;
  const std::string magnitude = StrCat("0x", std::string(digits.data(), end), dtype == DType::kF32 ? "f" : "");
  return std::signbit(value) ? StrCat("(-", magnitude, ")") : magnitude;
}

std::string expression(Op op, DType result, DType type, const std::string& a, const std::string& b,
                       const std::string& c) {
  if (op == Op::kCopy) return a;
  if (op == Op::kSelect || op == Op::kSelectRare) return Substitute("$0 ? $1 : $2", a, b, c);
  if (op == Op::kConvert) return converted(result, type, a);
  if (op == Op::kBitcast) return from_bits(result, to_bits(type, a));
  if (info(op).rule == TypeRule::kCompare) return Substitute(comparison_pattern(op), a, b);
  if (is_float(type)) {
    const bool is_single = type == DType::kF32;
    return Substitute(float_pattern(op), a, b, c, value_type(type), is_single ? "f" : "d", is_single ? "f" : "");
  }
  const bool is_long = type == DType::kI64;
  return Substitute(integer_pattern(op, type), a, b, c, value_type(type), is_long ? "u64" : "u32", 8 * byte_size(type),
                    is_long ? 63 : 31);
}

std::string quieted(DType dtype, const std::string& value) { return expression(Op::kQuiet, dtype, dtype, value); }

std::string identity(Op combiner, DType dtype) { return literal(dtype, identity_of(combiner, dtype)); }

bool is_universal(DType dtype, Bits bits) {
  static const auto of_math_functions = constants_of_math_functions();
  const double value = std::abs(to_double(dtype, bits));
  return value == 0 || value == 1 || std::isinf(value) || of_math_functions.contains({dtype, bits});
}

}  // namespace isograd::cuda
