#include <algorithm>
#include <array>
#include <cmath>

#include "tools/fuzzer/motifs.h"
#include "tools/fuzzer/shapes.h"
#include "tools/fuzzer/steps.h"

namespace isograd::fuzz {
namespace {

// How many multiply-adds a product may have for each element of the draft's scale.
constexpr int64_t kTermsPerElement = 48;

// An image of so many is fetched ahead.
constexpr int64_t kColdElements = 34000;

enum Role : uint8_t { kBatch, kRows, kColumns, kTerms };

struct Axis {
  Role role;
  int64_t size;
};

DType product_type(Random& random) { return random.percent(70) ? DType::kF32 : DType::kF64; }

// No operand or result has many more elements than the scale.
std::array<int64_t, 4> product_extents(Random& random, int64_t scale) {
  const int64_t batch = random.percent(30) ? edge_size(random, 6) : 1;
  const int64_t terms = kTermsPerElement * scale / std::max<int64_t>(batch, 1);
  const int64_t elements = 4 * scale / std::max<int64_t>(batch, 1);
  if (random.percent(scale > 1000 ? 35 : 10)) {
    // All three are large, as packing and blocking need; in the largest cases, k spans several chunks.
    const auto side = static_cast<int64_t>(std::cbrt(static_cast<double>(2 * terms)));
    return {batch, large_size(random, side), large_size(random, side),
            large_size(random, side > 150 ? 2 * side : side)};
  }
  const int64_t k = random.percent(12) ? large_size(random, elements / random.pick({1, 4, 16}))
                                       : edge_size(random, std::min<int64_t>(elements / 2, 3100));
  const int64_t longest = elements / std::max<int64_t>(k, 1);
  const int64_t area = std::min(terms / std::max<int64_t>(k, 1), elements / 2);
  const auto root = static_cast<int64_t>(std::sqrt(static_cast<double>(area)));
  int64_t m =
      random.percent(50) ? large_size(random, std::min(root, longest)) : edge_size(random, std::min(root, longest));
  if (random.percent(10)) m = 1;
  const int64_t most = std::min(area / std::max<int64_t>(m, 1), longest);
  int64_t n = random.percent(65) ? large_size(random, most) : edge_size(random, most);
  if (random.percent(50)) std::swap(m, n);
  return {batch, m, n, k};
}

std::vector<Axis> product_axes(Random& random, int64_t scale) {
  const std::array<int64_t, 4> extents = product_extents(random, scale);
  std::vector<Axis> axes;
  for (const Role role : {kBatch, kRows, kColumns, kTerms}) {
    if (role == kTerms && random.percent(25)) axes = random.shuffled(axes);
    const int64_t extent = extents[role];
    if (extent == 1 && role != kTerms && random.percent(70)) continue;
    if (extent < 4 || random.percent(75)) {
      axes.push_back({role, extent});
      continue;
    }
    const int64_t factor = random.between(2, std::min<int64_t>(extent / 2, 9));
    for (const int64_t size : random.shuffled(Dims{factor, extent / factor})) axes.push_back({role, size});
  }
  return axes;
}

Value reversed(Value x, int axis) { return slice(x, axis, x.size(axis) - 1, x.size(axis), -1); }

// A value, or the result of some arithmetic on one; half precision reaches a product through a conversion.
Value producer(Draft& draft, DType dtype, const Dims& shape) {
  Random& random = draft.random();
  if (random.percent(8)) return convert(draft.fresh(random.pick({DType::kBF16, DType::kF16}), shape), dtype);
  if (random.percent(10)) return draft.operand(dtype, shape);
  const Value stored = random.percent(50) ? draft.input(dtype, shape) : draft.fresh(dtype, shape);
  if (stored.rank() > 0 && stored.count() > 0 && random.percent(12)) {
    return reversed(stored, static_cast<int>(random.below(stored.rank())));
  }
  return random.percent(20) ? arithmetic(draft, stored, 2) : stored;
}

// Broadcast along the axes of the `absent` role, and stored with the others in any order.
Value factor(Draft& draft, DType dtype, const std::vector<Axis>& axes, Role absent) {
  Random& random = draft.random();
  Dims shape;
  for (const Axis& axis : axes) {
    shape.push_back(axis.role == absent || (axis.role == kBatch && random.percent(15)) ? 1 : axis.size);
  }
  Dims order = identity_permutation(rank_of(shape));
  if (random.percent(25)) {
    order = random.shuffled(order);
  } else if (random.percent(55)) {
    std::ranges::sort(order, {},
                      [&](int64_t i) { return std::pair(axes[i].role == kRows || axes[i].role == kColumns, i); });
  }
  return permute(producer(draft, dtype, permuted(shape, order)), inverse_permutation(order));
}

void add_epilogue(Draft& draft, Value y) {
  Random& random = draft.random();
  draft.keep(y);
  if (random.percent(25)) y = draft.keep(permute(y, random.shuffled(identity_permutation(y.rank()))));
  if (random.percent(15)) y = draft.keep(reshape(y, random_factors(random, y.count())));
  if (random.percent(60)) y = arithmetic(draft, y, 4);
  if (random.percent(10)) draft.keep(convert(y, random.pick(kAllDTypes)));
  if (random.percent(8)) draft.keep(apply_op(draft, random.pick({Op::kConcatenate, Op::kUpdate, Op::kReduce}), y));
  if (random.percent(10)) {
    // A gradient that is accumulated in place.
    const Value total = draft.input(y.dtype(), y.shape());
    const int index = total.node().index;
    draft.builder().write(index, Layout::row_major(y.shape()), total + y);
  }
  if (y.rank() >= 2 && y.count() > 0 && random.percent(12)) {
    const int64_t k = y.size(y.rank() - 1);
    const int64_t n = edge_size(random, std::min<int64_t>(draft.scale() / k, 33));
    draft.keep(matmul(y, producer(draft, y.dtype(), {k, n})));
  }
}

// One spatial axis of a convolution.
struct Slide {
  int64_t taps;
  int64_t step;
  int64_t dilation;
  int64_t padding;
  int64_t places = 1;

  [[nodiscard]] int64_t padded_size() const { return (places - 1) * step + (taps - 1) * dilation + 1; }
};

Slide random_slide(Random& random) {
  const int64_t taps = random.pick({1, 2, 3, 3, 3, 5});
  return {taps, random.pick({1, 1, 1, 2, 3}), random.pick({1, 1, 1, 2}), random.between(0, (taps - 1) / 2)};
}

// [n, g, 1, oh, ow, kh, kw, ci], from an image whose channels are stored first or last.
Value sliding_windows(Draft& draft, DType dtype, const Dims& n_g_ci, const Slide& h, const Slide& w) {
  const Dims order = draft.random().percent(50) ? Dims{0, 1, 2, 3, 4} : Dims{0, 3, 4, 1, 2};
  const Dims shape = {n_g_ci[0], n_g_ci[1], n_g_ci[2], h.padded_size() - 2 * h.padding,
                      w.padded_size() - 2 * w.padding};
  const Dims padding = permuted({0, 0, 0, h.padding, w.padding}, order);
  const Value image = pad(producer(draft, dtype, permuted(shape, order)), padding, padding, 0);
  const Dims s = permuted(row_major_strides(image.shape()), inverse_permutation(order));
  return view(image, {{shape[0], shape[1], 1, h.places, w.places, h.taps, w.taps, shape[2]},
                      {s[0], s[1], 0, s[3] * h.step, s[4] * w.step, s[3] * h.dilation, s[4] * w.dilation, s[2]}});
}

void add_weight_gradient(Draft& draft, Value windows, int64_t co) {
  const Dims s = windows.shape();
  const Value gradient = producer(draft, windows.dtype(), {s[0], s[1], co, s[3], s[4], 1, 1, 1});
  const Dims order = {1, 2, 7, 5, 6, 0, 3, 4};
  add_epilogue(draft, dot(permute(gradient, order), permute(windows, order), 3));
}

// Wide and deep, with rows that are a multiple of a large power of two apart.
void add_dense_layer(Draft& draft, DType dtype) {
  Random& random = draft.random();
  const int64_t k = random.pick({256, 256, 512}) + random.pick({0, 0, 1, 7, 40});
  // The widest tiles fill a block only at 512 columns.
  const int64_t n = random.percent(25) ? 512 : random.between(128, 150);
  const int64_t m = 3 + random.below(std::clamp<int64_t>(kTermsPerElement * draft.scale() / k / n, 4, 40));
  const Value rows = slice(producer(draft, dtype, {m, round_up(k, 512)}), 1, 0, k);
  add_epilogue(draft, matmul(rows, producer(draft, dtype, {k, n})));
}

// Enough rows to pack the columns, and more of those than stay in cache: several chunks, blocks or batches.
void add_streamed_layer(Draft& draft, DType dtype) {
  Random& random = draft.random();
  const int64_t batch = random.pick({1, 1, 2, 3});
  const int64_t k = 256 * (batch > 1 ? random.pick({1, 1, 2}) : random.pick({2, 3})) + random.pick({0, 0, 3, 70});
  const int64_t n = batch > 1 ? random.between(65, 140) : random.between(130, 330);
  const int64_t m = 25 + random.below(std::clamp<int64_t>(kTermsPerElement * draft.scale() / batch / k / n, 20, 230));
  const Value rows = random.percent(50) ? producer(draft, dtype, {batch, m, k})
                                        : permute(producer(draft, dtype, {batch, k, m}), {0, 2, 1});
  // The columns of one batch may overlap those of the next.
  const int64_t gap = n * (random.percent(75) ? k : random.pick<int64_t>({1, 256}));
  const Value stored = producer(draft, dtype, {(batch - 1) * gap + k * n});
  add_epilogue(draft, matmul(rows, view(stored, {{batch, k, n}, {gap, random.percent(90) ? n : n - 1, 1}})));
}

// Enough work for threads, in so few rows that they need more blocks of columns.
void add_wide_layer(Draft& draft, DType dtype) {
  Random& random = draft.random();
  const int64_t k = random.between(90, 128);
  const Value rows = producer(draft, dtype, {random.between(5, 14), k});
  add_epilogue(draft, matmul(rows, producer(draft, dtype, {k, random.between(1400, 3100)})));
}

// One row that is a few pieces of a large array.
void add_scattered_row(Draft& draft, DType dtype) {
  Random& random = draft.random();
  const Dims depth = {random.between(2, 9), random.between(1, 70)};
  const Value row = slice(draft.input(dtype, {depth[0], kColdElements}), 1, 0, depth[1]);
  add_epilogue(draft, dot(producer(draft, dtype, {random.between(1, 70), depth[0], depth[1]}), row, 2));
}

struct Layer {
  void (*add)(Draft& draft, DType dtype);
  int weight;
};

constexpr std::array kLayers = {Layer{add_dense_layer, 5}, Layer{add_streamed_layer, 3}, Layer{add_wide_layer, 4},
                                Layer{add_scattered_row, 1}};

// The usual layer of a network: 3 by 3 taps on a padded image, as large as the scale allows.
void add_image_layer(Draft& draft, DType dtype) {
  Random& random = draft.random();
  const int64_t ci = random.between(16, 40);
  const int64_t co = random.pick({2, 8, 8, 32}) + random.below(6);
  const int64_t least = co < 16 && random.percent(70) ? kColdElements / ci : 0;
  const int64_t pixels = std::max(least, 2 * kTermsPerElement * draft.scale() / (9 * ci * co));
  const auto side = static_cast<int64_t>(std::sqrt(static_cast<double>(pixels)));
  const Slide h{3, 1, 1, 1, side + random.below(3)};
  const Slide w{3, 1, 1, 1, side + random.below(3)};
  const Value windows = sliding_windows(draft, dtype, {1, 1, ci}, h, w);
  if (least > 0 && random.percent(55)) {
    add_weight_gradient(draft, windows, co);
  } else {
    add_epilogue(draft, dot(windows, producer(draft, dtype, {1, co, 1, 1, 3, 3, ci}), 3));
  }
}

}  // namespace

void add_product(Draft& draft) {
  const DType dtype = product_type(draft.random());
  if (draft.scale() >= kLayerScale && draft.random().percent(36)) {
    draft.random().pick_weighted(kLayers).add(draft, dtype);
    return;
  }
  const std::vector<Axis> axes = product_axes(draft.random(), draft.scale());
  const auto contracted = static_cast<int>(std::ranges::count(axes, kTerms, &Axis::role));
  const Value a = factor(draft, dtype, axes, kColumns);
  const Value b = factor(draft, dtype, axes, kRows);
  add_epilogue(draft, draft.random().percent(70) ? dot(a, b, contracted) : dot(b, a, contracted));
}

void add_convolution(Draft& draft) {
  Random& random = draft.random();
  const DType dtype = product_type(random);
  if (draft.scale() >= kLayerScale && random.percent(70)) {
    add_image_layer(draft, dtype);
    return;
  }
  Slide h = random_slide(random);
  Slide w = random_slide(random);
  const bool is_depthwise = random.percent(20);
  int64_t room = kTermsPerElement * draft.scale() / (h.taps * w.taps * (is_depthwise ? 8 : 1));
  const auto take = [&](int64_t most) {
    const int64_t size = large_size(random, std::min(room, most));
    room /= size;
    return size;
  };
  const int64_t groups = is_depthwise ? take(random.pick({4, 20, 70})) : take(random.pick({1, 1, 1, 3}));
  w.places = take(random.pick({3, 8, 20, 40}));
  const int64_t co = is_depthwise ? take(2) : take(random.pick({4, 20, 70}));
  const int64_t ci = is_depthwise ? 1 : take(random.pick({3, 20, 70}));
  h.places = take(random.pick({3, 8, 30}));
  const int64_t n = take(4);
  const Value windows = sliding_windows(draft, dtype, {n, groups, ci}, h, w);
  if (random.percent(60)) {
    const Value weight = producer(draft, dtype, {groups, co, 1, 1, ci, h.taps, w.taps});
    Value taps = permute(weight, {0, 1, 2, 3, 5, 6, 4});
    // The input's gradient meets the taps backwards.
    if (random.percent(25)) taps = reversed(reversed(taps, 4), 5);
    add_epilogue(draft, dot(windows, taps, 3));
  } else {
    add_weight_gradient(draft, windows, co);
  }
}

}  // namespace isograd::fuzz
