#include "frontend/aten/rejection.h"

#include <functional>
#include <numbers>
#include <ranges>
#include <vector>

#include "frontend/aten/common.h"
#include "frontend/aten/gamma.h"
#include "frontend/aten/philox.h"
#include "frontend/aten/pieces.h"
#include "ir/repeat.h"

namespace isograd::aten {
namespace {

// Arrays of `count` uniforms that follow one another in a key's stream.
struct Uniforms {
  Value key;
  int64_t count;
  int64_t first = 0;

  // The elements from `first` on of array number `which`, shaped as `like`.
  Value operator()(Value like, Operand which) const {
    return random_uniform_from(key, which.to_value(key.builder(), DType::kI64, {}) * count + first, like.shape());
  }
};

// The result of the last of the tries that succeeds, or else `otherwise`, for the elements that `need` one. So it
// starts at the last, skips the vectors that have succeeded, and stops once all have. `attempt` gives whether a try
// succeeds, and its result.
Value last_success(int tries, Value need, Value otherwise,
                   const std::function<std::pair<Value, Value>(Value number)>& attempt) {
  return repeat(tries, {otherwise, need}, [&](Value counter, const Values& carried) {
    const auto [succeeds, result] = attempt((tries - 1) - counter);
    const Value is_open = carried[1];
    const Value is_still_open = select_rare(is_open, ~succeeds, is_open);
    return Trip{{select_rare(is_open, select(succeeds, result, carried[0]), carried[0]), is_still_open},
                ~all_of(~is_still_open)};
  })[0];
}

// For means below 10, which pass the last count less often than once in 2^53. `chance` is that of a count of 0,
// and `next` gives that of k from that of k - 1. Once u is negative the count stays, unless a later chance
// `may_be_negative`. So most vectors stop after the first of the stages, each of which ends at twice the last count.
Value by_inversion(Value u, Value chance, const std::function<Value(Value last, int k)>& next, Value may_be_negative) {
  constexpr int kFirstStage = 6;
  constexpr int kLastCount = 48;
  std::vector<std::pair<Value, Value>> stages;  // Whether to go on after each, and its count.
  Value count = constant_like(u, 0);
  for (int k = 1; k <= kLastCount; ++k) {
    u = u - chance;
    count = select(u >= 0, k, count);
    chance = next(chance, k);
    if (k == kFirstStage << stages.size() && k < kLastCount) stages.emplace_back((u >= 0) | may_be_negative, count);
  }
  for (const auto& [goes_on, so_far] : std::views::reverse(stages)) count = select_rare(goes_on, count, so_far);
  return count;
}

// Hoermann's transformed rejection, where a try succeeds about 3 times in 4 at least.
Value poisson_from(const Uniforms& uniforms, Value rate) {
  constexpr int kTries = 16;
  const Value result = last_success(kTries, ~(rate < 10), floor(rate), [&](Value number) {
    const Value b = fma(sqrt(rate), 2.53, 0.931);
    const Value a = fma(b, 0.02483, -0.059);
    const Value height = 1.1239 + 1.1328 / (b - 3.4);
    const Value u = uniforms(rate, number * 2) - 0.5;
    const Value margin = 0.5 - abs(u);
    const Value k = floor((2 * a / margin + b) * u + rate + 0.43);
    const Value level = log((1 - uniforms(rate, number * 2 + 1)) * height / (a / (margin * margin) + b));
    return std::pair((k >= 0) & (level <= k * log(rate) - rate - log_gamma(k + 1)), k);
  });
  const auto next = [&](Value last, int k) { return last * rate / k; };
  return select_rare(rate < 10, by_inversion(uniforms(rate, 2 * kTries), exp(-rate), next, rate < 0), result);
}

}  // namespace

// Marsaglia and Tsang's method, where a try succeeds 19 times in 20 at least.
Value draw_gamma(Value shape_parameter, Context& context) {
  constexpr int kTries = 8;
  const Uniforms uniforms{context.random_key(), shape_parameter.count()};
  const Value is_small = shape_parameter < 1;
  const Value d = select(is_small, shape_parameter + 1, shape_parameter) - 1.0 / 3;
  const Value result = last_success(kTries, d.builder().constant(DType::kBool, 1, d.shape()), d, [&](Value number) {
    const Value radius = sqrt(log(1 - uniforms(d, number * 3)) * -2);
    const Value z = radius * cos(uniforms(d, number * 3 + 1) * (2 * std::numbers::pi));
    const Value v = power(fma(1 / sqrt(9 * d), z, 1), 3);
    return std::pair(log(1 - uniforms(d, number * 3 + 2)) < z * z / 2 + d * (1 - v + log(v)), d * v);
  });
  return select_rare(is_small, result * pow(1 - uniforms(d, 3 * kTries), 1 / shape_parameter), result);
}

Value draw_poisson(Value rate, Context& context) {
  // The loop's arrays of f64 then take about as much memory as a result of f32.
  constexpr int64_t kPieces = 4;
  const Value key = context.random_key();
  const Value counts = by_pieces(flattened(rate), 0, kPieces, [&](Value piece, int64_t start) {
    return convert(poisson_from({key, rate.count(), start}, convert(piece, DType::kF64)), rate.dtype());
  });
  return reshape(counts, rate.shape());
}

// Counts the rarer outcome. Below a mean of 10 it is by inversion, as for a Poisson draw, and from there on by
// Hoermann's transformed rejection, where a try succeeds 7 times in 10 at least.
Value draw_binomial(Value count, Value chance, Context& context) {
  constexpr int kTries = 32;
  const Uniforms uniforms{context.random_key(), count.count()};
  const Value p = clamp(minimum(chance, 1 - chance), 0, 1);
  const Value mean = count * p;
  const Value odds = p / (1 - p);
  const Value mode = floor((count + 1) * p);
  const auto log_weight = [&](Value k) { return -log_gamma(k + 1) - log_gamma(count - k + 1); };
  const Value at_mode = log_weight(mode);
  const Value large = last_success(kTries, mean >= 10, mode, [&](Value number) {
    const Value deviation = sqrt(mean * (1 - p));
    const Value b = fma(deviation, 2.53, 1.15);
    const Value a = fma(b, 0.0248, fma(p, 0.01, -0.0873));
    const Value u = uniforms(p, number * 2) - 0.5;
    const Value margin = 0.5 - abs(u);
    const Value k = floor((2 * a / margin + b) * u + mean + 0.5);
    const Value height = (2.83 + 5.1 / b) * deviation / (a / (margin * margin) + b);
    const Value level = log((1 - uniforms(p, number * 2 + 1)) * height);
    const Value fits = (k >= 0) & (k <= count) & (level <= fma(k - mode, log(odds), log_weight(k) - at_mode));
    return std::pair(fits, k);
  });
  const Value small = by_inversion(
      uniforms(p, 2 * kTries), exp(count * log1p(-p)),
      [&](Value last, int k) { return last * odds * (count - (k - 1)) / k; }, ne(count, floor(count)));
  const Value rarer = select_rare(~(mean >= 10), minimum(small, count), large);
  return select(is_nan(mean), mean, select(count > 0, select(chance > 0.5, count - rarer, rarer), 0));
}

}  // namespace isograd::aten
