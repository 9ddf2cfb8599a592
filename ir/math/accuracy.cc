#include "ir/math/accuracy.h"

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "ir/error.h"
#include "ir/math/scalar.h"

namespace isograd::math {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

int precision_of(DType type) { return type == DType::kF32 ? 24 : 53; }
// The lowest power of two that overflows.
int overflow_exponent(DType type) { return type == DType::kF32 ? 128 : 1024; }
// That of the smallest subnormal.
int lowest_exponent(DType type) { return type == DType::kF32 ? -149 : -1074; }
Bits sign_mask(DType type) { return Bits{1} << (8 * byte_size(type) - 1); }

class Real {
 public:
  Real(DType type, double value) {
    mpfr_init2(&value_, precision_of(type) + 20);
    mpfr_set_d(&value_, value, MPFR_RNDN);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(&value_); }

  mpfr_ptr get() { return &value_; }

 private:
  __mpfr_struct value_{};
};

// Returns zero if the result is exact.
int compute(Op op, mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr y) {
  switch (op) {
    case Op::kExp: return mpfr_exp(out, x, MPFR_RNDN);
    case Op::kExp2: return mpfr_exp2(out, x, MPFR_RNDN);
    case Op::kExpm1: return mpfr_expm1(out, x, MPFR_RNDN);
    case Op::kLog: return mpfr_log(out, x, MPFR_RNDN);
    case Op::kLog2: return mpfr_log2(out, x, MPFR_RNDN);
    case Op::kLog1p: return mpfr_log1p(out, x, MPFR_RNDN);
    case Op::kSin: return mpfr_sin(out, x, MPFR_RNDN);
    case Op::kCos: return mpfr_cos(out, x, MPFR_RNDN);
    case Op::kTan: return mpfr_tan(out, x, MPFR_RNDN);
    case Op::kTanh: return mpfr_tanh(out, x, MPFR_RNDN);
    case Op::kErf: return mpfr_erf(out, x, MPFR_RNDN);
    case Op::kErfc: return mpfr_erfc(out, x, MPFR_RNDN);
    case Op::kPow: return mpfr_pow(out, x, y, MPFR_RNDN);
    default: fail(op, " has no reference in MPFR");
  }
}

std::vector<Bits> edge_values(DType type, int neighbours) {
  const double lowest = lowest_exponent(type);
  const double overflow = overflow_exponent(type);
  const double lowest_normal = 2 - overflow;
  std::vector<double> centres = {0, kInfinity, 0.46875, 0.6875, 0.9375, 1, 1.5, 2.5, 3, 4, 6, 7, 10, 20, 40, 50};
  for (const double exponent :
       {-54.0, -25.0, -24.0, -1.0, -0.5, 0.5, 1.0, 17.0, 23.0, 24.0, 40.0, 52.0, 53.0, lowest_normal}) {
    centres.push_back(std::exp2(exponent));
  }
  for (const double exponent : {0.5, 1.0, lowest - 1, lowest, lowest_normal, overflow, 2 * (overflow - 1)}) {
    centres.insert(centres.end(), {exponent, exponent * std::numbers::ln2});
  }
  for (int eighths = 1; eighths <= 8; ++eighths) centres.push_back(eighths * std::numbers::pi / 4);

  const Bits all = 2 * sign_mask(type) - 1;
  std::vector<Bits> values;
  for (const double centre : centres) {
    for (int step = -neighbours; step <= neighbours; ++step) {
      const Bits bits = (from_double(type, centre) + step) & all;
      values.insert(values.end(), {bits, bits ^ sign_mask(type)});
    }
  }
  return values;
}

class Sampler {
 public:
  Sampler(DType type, uint64_t seed) : type_(type), engine_(seed) {}

  Bits argument(Op op) {
    switch (engine_() % 8) {
      case 0: return engine_() & (2 * sign_mask(type_) - 1);
      case 1: return from_double(type_, uniform(-1, 1));
      case 2: return from_double(type_, uniform(-8, 8));
      case 3: return from_double(type_, either_sign(std::exp2(uniform(-60, 45))));
      default: return from_double(type_, hard_argument(op));
    }
  }

  // Mostly an exponent that keeps the power inside the format, where the logarithm's error counts most.
  Bits exponent_for(Bits base) {
    const double fitting = uniform(lowest_exponent(type_) - 2, overflow_exponent(type_) + 1) /
                           std::log2(std::fabs(to_double(type_, base)));
    switch (engine_() % 4) {
      case 0: return argument(Op::kExp);
      case 1: return from_double(type_, std::round(fitting));
      default: return from_double(type_, fitting);
    }
  }

 private:
  double uniform(double low, double high) {
    return low + (high - low) * (static_cast<double>(engine_() >> 11) * 0x1p-53);
  }
  bool coin() { return engine_() % 2 == 0; }
  double either_sign(double x) { return coin() ? x : -x; }
  double near(double x) { return x * (1 + either_sign(std::exp2(-uniform(0, precision_of(type_) + 2)))); }

  double hard_argument(Op op) {
    const double lowest = lowest_exponent(type_) - 2;
    const double highest = overflow_exponent(type_) + 1;
    switch (op) {
      case Op::kExp: return uniform(lowest, highest) * std::numbers::ln2;
      case Op::kExp2: return uniform(lowest, highest);
      case Op::kExpm1: return (coin() ? uniform(-60, highest) : uniform(-2, 2)) * std::numbers::ln2;
      case Op::kLog1p: return coin() ? near(-1) : uniform(-0.7, 2);
      case Op::kSin:
      case Op::kCos:
      case Op::kTan: {
        const double large = either_sign(std::exp2(uniform(0, precision_of(type_))));
        return coin() ? large : near(std::round(large) * std::numbers::pi / 2);
      }
      case Op::kTanh:
      case Op::kErf: return uniform(0.3, 1.6);
      case Op::kErfc: return coin() ? uniform(0, 2) : uniform(0, std::sqrt(-lowest * std::numbers::ln2));
      default: return coin() ? near(1) : coin() ? uniform(0.4, 3) : std::exp2(uniform(lowest, highest));
    }
  }

  DType type_;
  std::mt19937_64 engine_;
};

}  // namespace

double ulp_error(Op op, DType type, Arguments arguments, Bits result) {
  Real x(type, to_double(type, arguments.x));
  Real y(type, to_double(type, arguments.y));
  Real exact(type, 0);
  const bool is_exact = compute(op, exact.get(), x.get(), y.get()) == 0;
  if (mpfr_nan_p(exact.get()) != 0) return result == canonical_nan(type) ? 0 : kInfinity;
  const double value = to_double(type, result);
  if (std::isnan(value) || std::signbit(value) != (mpfr_signbit(exact.get()) != 0)) return kInfinity;
  if (is_exact && mpfr_regular_p(exact.get()) == 0) return mpfr_cmp_d(exact.get(), value) == 0 ? 0 : kInfinity;

  Real overflow(type, 1);
  mpfr_mul_2si(overflow.get(), overflow.get(), overflow_exponent(type), MPFR_RNDN);
  mpfr_abs(exact.get(), exact.get(), MPFR_RNDN);
  if (mpfr_cmp(exact.get(), overflow.get()) >= 0) return std::isinf(value) ? 0 : kInfinity;
  Real difference(type, std::fabs(value));
  mpfr_min(difference.get(), difference.get(), overflow.get(), MPFR_RNDN);
  mpfr_sub(difference.get(), difference.get(), exact.get(), MPFR_RNDN);
  mpfr_exp_t last_place = lowest_exponent(type);
  if (mpfr_zero_p(exact.get()) == 0) last_place = std::max(last_place, mpfr_get_exp(exact.get()) - precision_of(type));
  mpfr_mul_2si(difference.get(), difference.get(), -last_place, MPFR_RNDN);
  return std::fabs(mpfr_get_d(difference.get(), MPFR_RNDN));
}

std::vector<Arguments> edge_arguments(Op op, DType type) {
  std::vector<Arguments> arguments;
  if (info(op).arity == 1) {
    for (const Bits x : edge_values(type, 4)) arguments.push_back({.x = x});
    return arguments;
  }
  const std::vector<Bits> centres = edge_values(type, 0);
  for (const Bits a : edge_values(type, 1)) {
    for (const Bits b : centres) arguments.insert(arguments.end(), {{.x = a, .y = b}, {.x = b, .y = a}});
  }
  return arguments;
}

std::vector<Arguments> random_arguments(Op op, DType type, int count, uint64_t seed) {
  Sampler sampler(type, seed);
  std::vector<Arguments> arguments(count);
  for (Arguments& sample : arguments) {
    sample.x = sampler.argument(op);
    if (info(op).arity == 2) sample.y = sampler.exponent_for(sample.x);
  }
  return arguments;
}

}  // namespace isograd::math
