// An antialiased resampling of many lines leaves out the zeros of its weights, and that of one line does not.
#include <gmock/gmock.h>

#include <bit>

#include "base/error.h"
#include "frontend/aten/test_program.h"

namespace isograd::aten {
namespace {

constexpr int64_t kLines = 400;
constexpr int64_t kInputs = 600;
// An infinity is in the first of these lines, and the second has only zeros, of both signs.
constexpr auto kLoneLines = std::to_array<int64_t>({0, 1, kLines - 1});

std::vector<uint64_t> bits_of(Numbers::const_iterator first, int64_t count) {
  std::vector<uint64_t> bits(count);
  std::transform(first, first + count, bits.begin(), [](double x) { return std::bit_cast<uint64_t>(x); });
  return bits;
}

// `call` gives the text that resamples the last axis of an image with so many lines.
template <typename Call>
void expect_bits_of_lone_lines(Call call) {
  std::vector<std::string> calls = {cat("aten.randn.default([1, ", kLines, ", 1, ", kInputs, "])"),
                                    "aten.fill_.Scalar(aten.as_strided.default(r0, [1], [1], 300), math.inf)",
                                    "aten.mul_.Tensor(aten.narrow.default(r0, 1, 1, 1), 0)", call("r0", kLines)};
  for (const int64_t line : kLoneLines) calls.push_back(call(cat("aten.narrow.default(r0, 1, ", line, ", 1)"), 1));
  const std::vector<Numbers> results = evaluate(calls);
  for (size_t i = 0; i < kLoneLines.size(); ++i) {
    const Numbers& alone = results[4 + i];
    const auto count = std::ssize(alone);
    EXPECT_EQ(bits_of(results[3].begin() + kLoneLines[i] * count, count), bits_of(alone.begin(), count))
        << calls[4 + i];
  }
}

TEST(Antialiasing, ALineHasTheSameBitsInABatch) {
  expect_bits_of_lone_lines([](const std::string& image, int64_t) {
    return cat("aten._upsample_bilinear2d_aa.default(", image, ", [1, 217], False)");
  });
  expect_bits_of_lone_lines([](const std::string& image, int64_t) {
    return cat("aten._upsample_bicubic2d_aa.default(", image, ", [1, 700], True)");
  });
}

TEST(Antialiasing, SoHasItsGradient) {
  expect_bits_of_lone_lines([](const std::string& gradient, int64_t lines) {
    return cat("aten._upsample_bicubic2d_aa_backward.default(", gradient, ", [1, ", kInputs, "], [1, ", lines,
               ", 1, 1000], False)");
  });
}

}  // namespace
}  // namespace isograd::aten
