#include "tools/fuzzer/shapes.h"

#include <algorithm>
#include <array>
#include <bit>

namespace isograd::fuzz {
namespace {

constexpr std::array<int64_t, 22> kEdges = {2,   4,   6,   8,   12,   16,   24,   32,   48,   64,    96,
                                            128, 256, 512, 768, 1024, 1280, 2048, 3072, 8192, 32768, 65536};

void reverse_axis(Layout& layout, int axis) {
  layout.offset += std::max<int64_t>(layout.shape[axis] - 1, 0) * layout.strides[axis];
  layout.strides[axis] *= -1;
}

void insert_axis(Random& random, Layout& layout, int64_t size, int64_t stride) {
  const int at = random.below(layout.rank() + 1);
  layout.shape.insert(layout.shape.begin() + at, size);
  layout.strides.insert(layout.strides.begin() + at, stride);
}

void slice_axis(Random& random, Layout& layout, int axis) {
  const int64_t size = layout.shape[axis];
  const int64_t start = random.percent(50) ? 0 : random.below(random.percent(50) ? std::min<int64_t>(size, 4) : size);
  const int64_t step = random.percent(70) ? 1 : random.between(2, 3);
  const int64_t most = ceil_div(size - start, step);
  layout.offset += start * layout.strides[axis];
  layout.shape[axis] = random.percent(50) ? most : large_size(random, most);
  layout.strides[axis] *= step;
}

}  // namespace

int64_t edge_size(Random& random, int64_t limit) {
  if (random.below(80) == 0) return 0;
  if (limit <= 1 || random.percent(8)) return 1;
  if (random.percent(35)) {
    const int64_t octaves = random.between(1, static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(limit))));
    return random.between(2, std::min(limit, int64_t{1} << octaves));
  }
  const int64_t edge = kEdges[random.below(std::ranges::upper_bound(kEdges, limit) - kEdges.begin())];
  return std::min(limit, edge + random.between(-1, 1));
}

int64_t large_size(Random& random, int64_t limit) {
  if (limit <= 1) return 1;
  const int64_t size = random.between(limit / 2, limit);
  const int64_t unit = random.pick({1, 8, 16, 64, 256, 1024});
  return size < unit ? size : std::clamp<int64_t>(size / unit * unit + random.pick({0, 0, -1, 1}), 1, limit);
}

Dims random_shape(Random& random, int rank, int64_t limit) {
  Dims shape(rank);
  int left = rank;
  for (const int64_t axis : random.shuffled(identity_permutation(rank))) {
    --left;
    // The axes still to come keep some room.
    shape[axis] = left == 0 && random.percent(75) ? large_size(random, limit) : edge_size(random, limit >> left);
    limit /= std::max<int64_t>(shape[axis], 1);
  }
  return shape;
}

Dims random_shape(Random& random, int64_t limit) {
  return random_shape(random, random.pick({0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6}), limit);
}

Dims random_factors(Random& random, int64_t count) {
  Dims shape;
  for (int tries = random.below(8); tries > 0 && shape.size() < 4; --tries) {
    const int64_t factor = random.between(1, 8);
    if (count % factor != 0) continue;
    shape.push_back(factor);
    count /= factor;
  }
  shape.push_back(count);
  return random.shuffled(shape);
}

Layout random_layout(Random& random, const Dims& shape, Overlap overlap) {
  Layout layout{shape, Dims(shape.size()), random.percent(50) ? 0 : random.between(1, 17)};
  Dims order = identity_permutation(layout.rank());
  std::ranges::reverse(order);
  if (random.percent(50)) order = random.shuffled(order);
  int64_t extent = 1;
  bool is_sparse = false;
  for (const int64_t axis : order) {
    int64_t stride = extent;
    if (overlap == Overlap::kAllowed && random.percent(20)) {
      stride = random.percent(60) ? 0 : random.between(1, std::min<int64_t>(extent, 3));
    } else if (!is_sparse && random.percent(25)) {
      stride = random.percent(50) ? extent * random.between(2, 3) : extent + random.between(1, 5);
      is_sparse = true;
    }
    layout.strides[axis] = stride;
    extent += std::max<int64_t>(shape[axis] - 1, 0) * stride;
    if (random.percent(6)) reverse_axis(layout, static_cast<int>(axis));
  }
  return layout;
}

Layout random_window(Random& random, const Dims& shape, Overlap overlap) {
  Layout window = Layout::row_major(shape);
  if (window.count() == 0) return window;
  if (random.percent(25)) window = Layout::row_major(random_factors(random, window.count()));
  for (int axis = 0; axis < window.rank(); ++axis) {
    if (random.percent(35)) slice_axis(random, window, axis);
    if (random.percent(8)) reverse_axis(window, axis);
  }
  if (overlap == Overlap::kAllowed && window.rank() > 0 && window.rank() < 6 && random.percent(30)) {
    const int axis = random.below(window.rank());
    const int64_t taps = std::min(window.shape[axis], random.between(1, 3));
    const bool slides = random.percent(50);
    if (slides) window.shape[axis] -= taps - 1;
    insert_axis(random, window, slides ? taps : random.between(1, 3), slides ? window.strides[axis] : 0);
  }
  // Nothing may depend on the stride of an axis of size 1.
  if (window.rank() < 6 && random.percent(10)) insert_axis(random, window, 1, random.between(-3, 1000));
  return random.percent(40) ? permuted(window, random.shuffled(identity_permutation(window.rank()))) : window;
}

}  // namespace isograd::fuzz
