// Philox's known answers, the distributions, and which operators share a stream. testdata/operators has their exact
// values.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "base/error.h"
#include "frontend/aten/philox.h"
#include "frontend/aten/test_program.h"

namespace isograd::aten {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Bits> philox_of(std::array<uint32_t, 4> counter, uint64_t key) {
  Builder builder;
  PhiloxWords words;
  for (size_t i = 0; i < words.size(); ++i) words[i] = builder.constant(DType::kI32, counter[i], {1});
  words = philox(words, builder.constant(DType::kI64, key));
  builder.output("words", concatenate({words.begin(), words.end()}, 0));
  return outputs_of(builder.finish())[0];
}

// The test vectors of Random123, by Salmon, Moraes, Dror and Shaw.
TEST(Philox, GivesThePublishedAnswers) {
  EXPECT_THAT(philox_of({0, 0, 0, 0}, 0), ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(philox_of({~0U, ~0U, ~0U, ~0U}, ~uint64_t{0}),
              ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
  EXPECT_THAT(philox_of({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822),
              ElementsAre(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1));
}

TEST(Random, ElementIIsWordIOfTheStream) {
  const Numbers drawn = evaluate({"aten.rand.default([2, 3])"}, {kKeys[0]})[0];
  for (uint32_t i = 0; i < drawn.size(); ++i) {
    EXPECT_EQ(drawn[i], static_cast<double>(philox_of({i / 4, 0, 0, 0}, kKeys[0])[i % 4] >> 8) * 0x1p-24);
  }
}

struct Distribution {
  std::string call;  // Of r0, which is 8,000 zeros.
  std::function<double(double)> share_up_to;
  bool is_discrete = false;
};

double normal_share(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

// Kolmogorov and Smirnov's distance, which a true sample of 8,000 exceeds with a chance of one in 10,000.
void expect_follows(Numbers sample, const Distribution& distribution) {
  ASSERT_EQ(sample.size(), 8000);
  std::ranges::sort(sample);
  double distance = 0;
  for (auto at = sample.begin(); at != sample.end();) {
    const double x = *at;
    const double before = distribution.share_up_to(distribution.is_discrete ? x - 1 : x);
    distance = std::max(distance, std::abs(static_cast<double>(at - sample.begin()) / 8000 - before));
    at = std::ranges::upper_bound(sample, x);
    distance =
        std::max(distance, std::abs(static_cast<double>(at - sample.begin()) / 8000 - distribution.share_up_to(x)));
  }
  EXPECT_LT(distance, 0.025) << distribution.call;
}

TEST(Random, FollowsItsDistributions) {
  const auto weights = [](double x) { return std::floor(x + 1) * std::floor(x) / 12; };  // Of 0, 1, 2 and 3.
  const std::vector<Distribution> distributions = {
      {"aten.rand_like.default(r0)", [](double x) { return x; }},
      {"aten.uniform_.default(r0, -2, 6)", [](double x) { return (x + 2) / 8; }},
      {"aten.randn_like.default(r0)", normal_share},
      {"aten.normal_.default(r0, 3, 0.5)", [](double x) { return normal_share((x - 3) * 2); }},
      {"aten.log_normal_.default(r0, 1, 2)", [](double x) { return normal_share((std::log(x) - 1) / 2); }},
      {"aten.exponential_.default(r0, 3)", [](double x) { return 1 - std::exp(-3 * x); }},
      {"aten.cauchy_.default(r0, 1, 2)", [](double x) { return 0.5 + std::atan((x - 1) / 2) / std::numbers::pi; }},
      {"aten.geometric_.default(r0, 0.25)", [](double x) { return 1 - std::pow(0.75, x); }, true},
      {"aten.bernoulli_.float(r0, 0.3)", [](double x) { return x < 0   ? 0
                                                               : x < 1 ? 0.7
                                                                       : 1; }, true},
      {"aten.random_.from(r0, -3, 4)", [](double x) { return (x + 4) / 7; }, true},
      {"aten.multinomial.default(r1, 8000, True)", weights, true},
      {"aten.multinomial.default(r2, 1)", weights, true},
  };
  for (const char* type : {"torch.float32", "torch.float64"}) {
    for (const Distribution& distribution : distributions) {
      expect_follows(evaluate({cat("aten.zeros.default([8000], dtype = ", type, ")"),
                               cat("aten.arange.default(4, dtype = ", type, ")"), "aten.expand.default(r1, [8000, 4])",
                               distribution.call})[3],
                     distribution);
    }
  }
}

std::function<double(double)> poisson_share(double rate) {
  return [rate](double x) {
    double total = 0;
    for (int k = 0; k <= x; ++k) total += std::exp(k * std::log(rate) - rate - std::lgamma(k + 1));
    return total;
  };
}

TEST(Random, FollowsTheDistributionsThatAreDrawnByRejection) {
  const std::vector<Distribution> distributions = {
      {"aten._standard_gamma.default(r0 + 0.5)", [](double x) { return std::erf(std::sqrt(x)); }},
      {"aten._standard_gamma.default(r0 + 2)", [](double x) { return 1 - (1 + x) * std::exp(-x); }},
      {"aten._sample_dirichlet.default(aten.ones.default([8000, 3])).select(1, 0)",
       [](double x) { return x * (2 - x); }},
      {"aten.poisson.default(r0 + 9.5)", poisson_share(9.5), true},
      {"aten.poisson.default(r0 + 10)", poisson_share(10), true},
  };
  for (const Distribution& distribution : distributions) {
    expect_follows(evaluate({"aten.zeros.default([8000])", distribution.call})[1], distribution);
  }
}

TEST(Random, TakesAParameterOfMinusZeroAsZero) {
  const std::vector<Numbers> results =
      evaluate({"aten.arange.default(2, dtype = torch.float32)", "aten.neg.default(aten.zeros.default([2]))",
                "aten.copysign.Tensor(r0, aten.sub.Tensor(r0, 0.5))", "aten.multinomial.default(r2, 2)",
                "aten._standard_gamma.default(r1)"});
  EXPECT_THAT(results[3], testing::ElementsAre(1, 0));
  EXPECT_THAT(results[4], testing::Each(testing::Lt(1e-30)));
}

TEST(Random, NormalNeighboursAreUncorrelated) {
  const Numbers z = evaluate({"aten.randn.default([8000])"})[0];
  for (const int lag : {1, 2, 3, 4}) {
    EXPECT_LT(std::abs(std::inner_product(z.begin() + lag, z.end(), z.begin(), 0.0)), 4 * std::sqrt(8000));
  }
}

TEST(Random, HalfUniformsStayBelowOne) {
  EXPECT_THAT(evaluate({"aten.rand.default([4000], dtype = torch.bfloat16)"})[0], Each(testing::Lt(1)));
}

TEST(Random, RandpermPermutes) {
  const auto results = evaluate({"aten.randperm.default(100)", "aten.arange.default(100)"});
  EXPECT_TRUE(std::ranges::is_permutation(results[0], results[1]));
  EXPECT_NE(results[0], results[1]);
}

TEST(Random, EagerAndCompiledDropoutShareTheirMaskWhateverTheTypeAndStrides) {
  const auto results =
      evaluate({"aten.ones.default([9, 7], dtype = torch.float64)", "aten.t.default(r0)",
                "aten.native_dropout.default(r1, 0.1, True)[1]", "aten.empty_strided.default([7, 9], [1, 7])",
                "aten.bernoulli_.float(r3, 0.9)", "aten.rand.default([63])", "r5 < 0.9"},
               {kKeys[0], kKeys[0], kKeys[0]});
  EXPECT_THAT(results[2], testing::Contains(0));
  EXPECT_EQ(results[2], results[4]);
  EXPECT_EQ(results[2], results[6]);
}

TEST(Random, DropoutDrawsNoKeyWhereEagerDropoutDrawsNone) {
  const auto results = evaluate({"aten.ones.default([3])", "aten.native_dropout.default(r0, 0.0, True)[0]",
                                 "aten.native_dropout.default(r0, 1.0, True)[0]",
                                 "aten.native_dropout.default(r0, 0.5, False)[0]", "aten.rand.default([3])"});
  EXPECT_THAT(results[2], Each(0));
  EXPECT_EQ(results[4], evaluate({"aten.rand.default([3])"})[0]);
}

TEST(Random, ARecomputationReusesItsKeyAndDrawsNone) {
  const auto results =
      evaluate({"torch.ops.higher_order.run_and_save_rng_state(aten.rand.default, [5])",
                "torch.ops.higher_order.run_with_rng_state(r0[0], aten.rand.default, [5])", "aten.rand.default([5])"});
  const auto plain = evaluate({"aten.rand.default([5])", "aten.rand.default([5])"});
  EXPECT_EQ(results[1], plain[0]);
  EXPECT_EQ(results[2], plain[0]);
  EXPECT_EQ(results[3], plain[1]);
  EXPECT_NE(plain[0], plain[1]);
}

TEST(Random, RefusesImpossibleParameters) {
  for (const auto& [call, problem] : std::initializer_list<std::pair<const char*, const char*>>{
           {"aten.bernoulli_.float(r0, 1.5)", "between 0 and 1"},
           {"aten.bernoulli.default(r0 - 1)", "between 0 and 1"},
           {"aten.normal_.default(r0, 0, -1)", "must not be negative"},
           {"aten.uniform_.default(r0, 1, 0)", "must not be above"},
           {"aten.randint.low(3, 3, [2])", "is empty"},
           {"aten.randint.default(300, [2], dtype = torch.uint8)", "does not fit u8"},
           {"aten.multinomial.default(r0, 1)", "all probabilities of a row are 0"},
           {"aten.multinomial.default(r0 + 1, 4)", "cannot draw 4 of 3"},
           {"aten.rand.default([2], dtype = torch.int32)", "floating types"}}) {
    EXPECT_THAT(([call] { evaluate({"aten.zeros.default([3])", call}); }), ThrowsMessage<Error>(HasSubstr(problem)));
  }
}

}  // namespace
}  // namespace isograd::aten
