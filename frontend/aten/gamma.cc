#include "frontend/aten/gamma.h"

#include <array>
#include <numbers>

#include "frontend/aten/common.h"

namespace isograd::aten {
namespace {

using std::numbers::pi;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Stirling's series is good to the last place of an f64 from here on, and a recurrence takes smaller numbers there.
constexpr int kStirlingStart = 10;
// The Bernoulli numbers B2, B4 and so on.
constexpr std::array kBernoulli = {1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66, -691.0 / 2730, 7.0 / 6};

// The sum of B2k / divisor(2k) / z^(2k - 2).
Value bernoulli_series(Value z, double (*divisor)(double)) {
  const Value step = 1 / (z * z);
  Value total = constant_like(z, 0);
  for (size_t k = kBernoulli.size(); k > 0; --k)
    total = fma(total, step, kBernoulli[k - 1] / divisor(2.0 * static_cast<double>(k)));
  return total;
}

Value log_gamma_of_positive(Value x) {
  const Value is_small = x < kStirlingStart;
  Value rising = x;
  for (int k = 1; k < kStirlingStart; ++k) rising = rising * (x + k);
  const Value z = select(is_small, x + kStirlingStart, x);
  const Value series = stirling_correction(z);
  constexpr double kLogRootTwoPi = 0.91893853320467274178;
  return fma(z - 0.5, log(z) - 1, series + (kLogRootTwoPi - 0.5)) - select(is_small, log(rising), 0);
}

Value digamma_of_positive(Value x) {
  const Value is_small = x < kStirlingStart;
  Value steps = constant_like(x, 0);
  for (int k = kStirlingStart - 1; k >= 0; --k) steps = steps + 1 / (x + k);
  const Value z = select(is_small, x + kStirlingStart, x);
  return log(z) - (0.5 + bernoulli_series(z, [](double n) { return n; }) / z) / z - select(is_small, steps, 0);
}

// Beside the zeros at 1 and 2, Stirling's terms cancel and take more than half of an f64's digits with them. There the
// Taylor series about 1 takes over.
Value mend_near_zeros(Value x, Value elsewhere) {
  constexpr std::array kZeta = {std::numbers::egamma, 1.6449340668482264365, 1.2020569031595942854};
  const Value is_near_two = x > 1.5;
  const Value d = select(is_near_two, x - 2, x - 1);
  Value series = constant_like(x, 0);
  for (size_t k = kZeta.size(); k > 0; --k) series = (series + kZeta[k - 1] / static_cast<double>(k)) * -d;
  return select_rare(abs(d) < 0x1p-20, series + select(is_near_two, log1p(d), 0), elsewhere);
}

// For a positive q, by Euler and Maclaurin's formula after the first terms. `power` gives x^(more - s).
Value zeta_of_positive(Value s, Value q, const std::function<Value(Value x, int more)>& power) {
  constexpr int kFirstTerms = 9;
  // B2k / (2k)!.
  constexpr std::array kWeights = {1.0 / 12,
                                   -1.0 / 720,
                                   1.0 / 30240,
                                   -1.0 / 1209600,
                                   1.0 / 47900160,
                                   -691.0 / 1307674368000,
                                   1.0 / 74724249600,
                                   -3617.0 / 1.067062284288e16,
                                   43867.0 / 5.109094217170944e18,
                                   -174611.0 / 8.028576626982912e20,
                                   77683.0 / 1.410110003939181e22,
                                   -236364091.0 / 1.6938241367317437e27};
  const Value far = q + kFirstTerms;
  const Value step = 1 / (far * far);
  Value series = constant_like(far, 0);
  for (auto k = std::ssize(kWeights); k > 0; --k)
    series = fma(series * step, (s + (2 * k - 1)) * (s + 2 * k), kWeights[k - 1]);
  const Value last = power(far, 1);
  Value total = select(eq(last, 0), 0, last * (1 / (s - 1) + (0.5 + series * s / far) / far));
  for (int k = kFirstTerms - 1; k >= 0; --k) total = total + power(q + k, 0);
  return total;
}

// For a negative q, s is whole, and the negative terms mirror positive ones.
Value zeta_by(Value s, Value q, const std::function<Value(Value x, int more)>& power) {
  const Value fraction = q - floor(q);
  const Value positive = zeta_of_positive(s, select(q < 0, fraction, q), power);
  const Value mirror = zeta_of_positive(s, ceil(q) - q, power) - zeta_of_positive(s, 1 - q, power);
  const Value is_odd = ne(floor(s * 0.5) * 2, s);
  const Value total = select_rare(q < 0, positive + select(is_odd, -mirror, mirror), positive);
  return select((q <= 0) & eq(q, floor(q)), kInfinity, total);
}

}  // namespace

// This and digamma reflect negative arguments.
Value log_gamma(Value given) {
  const Value x = convert(given, DType::kF64);
  const Value direct = log_gamma_of_positive(select(x < 0, 1 - x, abs(x)));
  Value result = select_rare(x < 0, -log(abs(sin(pi * (x - round(x)))) / pi) - direct, direct);
  if (given.dtype() == DType::kF64) result = mend_near_zeros(x, result);
  const Value is_infinite = eq(x, kInfinity) | ((x < 0) & eq(x, round(x)));
  return convert(select(is_infinite, kInfinity, select(eq(x, 1) | eq(x, 2), 0, result)), given.dtype());
}

Value digamma(Value given) {
  const Value x = convert(given, DType::kF64);
  const Value direct = digamma_of_positive(select(x < 0, 1 - x, x));
  const Value reflected = select(eq(x, round(x)), kNan, direct - pi / elementwise(Op::kTan, {pi * (x - round(x))}));
  return convert(select_rare(x <= 0, select(x < 0, reflected, -1 / x), direct), given.dtype());
}

Value polygamma(int64_t order, Value given) {
  // Beyond it, the factorial overflows.
  constexpr int64_t kLargestOrder = 170;
  require(order >= 0, "the order cannot be negative");
  require_supported(order <= kLargestOrder, "an order above ", kLargestOrder);
  if (order == 0) return digamma(given);
  double factor = -1;
  for (int64_t k = 1; k <= order; ++k) factor *= -static_cast<double>(k);
  const auto power = [&](Value x, int more) {
    Value result = constant_like(x, 1);
    Value square = 1 / x;
    for (int64_t rest = order + 1 - more; rest > 0; rest /= 2, square = square * square)
      result = rest % 2 == 1 ? result * square : result;
    return result;
  };
  const Value x = convert(given, DType::kF64);
  const Value result = zeta_by(constant_like(x, order + 1), x, power) * factor;
  return convert(order == 1 ? select(eq(x, -kInfinity), kNan, result) : result, given.dtype());  // As in PyTorch.
}

Value zeta(Value s, Value q) {
  const Value total = zeta_by(s, q, [&](Value x, int more) { return pow(x, more - s); });
  const Value is_defined = (s > 1) & ~((q < 0) & ne(q, floor(q)) & ne(s, floor(s)));
  return select(eq(s, 1), kInfinity, select(is_defined, total, kNan));
}

Value stirling_correction(Value x) {
  return bernoulli_series(x, [](double n) { return n * (n - 1); }) / x;
}

}  // namespace isograd::aten
