#include "passes/transposition.h"

#include <algorithm>

namespace isograd {
namespace {

// The array is a run of matrices, with `size` rows of `stride` elements.
std::optional<Transposition> transpose(const Layout& window, int64_t size, int64_t stride, int64_t count) {
  if (stride < 2 || size < 2 || window.count() == 0) return std::nullopt;
  const int64_t matrix = size * stride;
  const auto [low, high] = window.span();
  const int64_t first = low / matrix * matrix;
  const int64_t matrices = ceil_div(high - first, matrix);
  if (matrices > (count - first) / matrix || matrices * matrix > window.count()) return std::nullopt;
  const std::optional<Layout> moved =
      compose({window.shape, window.strides, window.offset - first}, {{matrices, size, stride}, {matrix, 1, size}});
  if (!moved) return std::nullopt;
  return Transposition{{{matrices, stride, size}, {matrix, 1, stride}, first}, *moved};
}

}  // namespace

std::optional<Transposition> make_contiguous(const Layout& window, int axis, int64_t count) {
  return transpose(window, window.shape[axis], window.strides[axis], count);
}

bool is_batch_of_dots(const std::array<Layout, 2>& factors, int depth_axis) {
  constexpr int64_t kFewestDots = 4;
  return std::ranges::all_of(factors, [&](const Layout& factor) {
    const Layout depth = along_depth(factor, depth_axis);
    return factor.shape[depth_axis - 1] >= kFewestDots && factor.strides[depth_axis - 1] > 1 &&
           rows_sharing(factor, depth_axis) == 1 && depth.strides == Dims{1} && depth.count() >= kFarStride;
  });
}

int64_t rows_sharing(const Layout& factor, int depth_axis) {
  int64_t rows = 1;
  for (int axis = 0; axis < depth_axis; ++axis) rows *= factor.strides[axis] == 0 ? factor.shape[axis] : 1;
  return rows;
}

Layout along_depth(const Layout& factor, int depth_axis) {
  const auto depth_of = [&](const Dims& dims) { return Dims(dims.begin() + depth_axis, dims.end()); };
  return Layout{depth_of(factor.shape), depth_of(factor.strides)}.collapsed();
}

std::optional<Transposition> planes_for_few_rows(const Layout& factor, int axis, int depth_axis, int64_t count) {
  constexpr int64_t kFewRows = 8;
  constexpr int64_t kLeastOverlap = 3;
  int64_t rows = 1;
  for (int other = 0; other < depth_axis; ++other) rows *= factor.strides[other] == 0 ? factor.shape[other] : 1;
  const int64_t channels = factor.strides[axis];
  if (rows >= kFewRows || channels < 2 || factor.count() / rows / kLeastOverlap < count) return std::nullopt;
  // A plane for each image keeps the channels of a pixel near each other.
  int64_t image = count;
  for (int other = 0; other < depth_axis; ++other) {
    if (factor.strides[other] * factor.shape[other] == count) image = std::min(image, factor.strides[other]);
  }
  return image % channels == 0 ? transpose(factor, image / channels, channels, count) : std::nullopt;
}

}  // namespace isograd
