#include "ir/layout.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "base/error.h"

namespace isograd {

void erase(Dims& values, int64_t value) {
  erase_if(values, [&](int64_t other) { return other == value; });
}

void move_axis(Dims& order, int64_t axis, int64_t place) {
  erase(order, axis);
  order.insert(place < 0 ? order.end() : order.begin() + place, axis);
}

int64_t element_count(const Dims& shape) {
  // An empty shape is checked too, so that the product of any of its axes is safe.
  int64_t count = 1;
  bool empty = false;
  for (const int64_t size : shape) {
    require(size >= 0, "a size is negative: ", size);
    empty |= size == 0;
    count = checked_mul(count, std::max<int64_t>(size, 1));
  }
  return empty ? 0 : count;
}

Dims row_major_strides(const Dims& shape) {
  Dims strides(shape.size());
  int64_t stride = 1;
  for (int axis = rank_of(shape) - 1; axis >= 0; --axis) {
    strides[axis] = stride;
    stride = checked_mul(stride, std::max<int64_t>(shape[axis], 1));
  }
  return strides;
}

Dims broadcast_shapes(const Dims& a, const Dims& b) {
  Dims shape = a.size() >= b.size() ? a : b;
  const Dims& shorter = a.size() >= b.size() ? b : a;
  for (size_t i = 0; i < shorter.size(); ++i) {
    int64_t& size = shape[shape.size() - shorter.size() + i];
    if (size == 1) size = shorter[i];
    if (shorter[i] != 1 && shorter[i] != size) fail("cannot broadcast ", to_string(a), " with ", to_string(b));
  }
  return shape;
}

Dims permuted(const Dims& values, const Dims& order) {
  Dims result(order.size());
  for (size_t i = 0; i < order.size(); ++i) result[i] = values[order[i]];
  return result;
}

Layout permuted(const Layout& layout, const Dims& order) {
  return {permuted(layout.shape, order), permuted(layout.strides, order), layout.offset};
}

Dims inverse_permutation(const Dims& order) {
  Dims inverse(order.size());
  for (int i = 0; i < rank_of(order); ++i) inverse[order[i]] = i;
  return inverse;
}

Dims identity_permutation(int rank) {
  Dims order(rank);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

std::string to_string(const Dims& dims) {
  std::string text = "[";
  for (size_t i = 0; i < dims.size(); ++i) text += (i > 0 ? ", " : "") + std::to_string(dims[i]);
  return text + "]";
}

std::pair<int64_t, int64_t> Layout::span() const {
  if (count() == 0) return {0, 0};
  int64_t low = offset;
  int64_t high = offset;
  for (int axis = 0; axis < rank(); ++axis) {
    const int64_t reach = checked_mul(shape[axis] - 1, strides[axis]);
    int64_t& end = reach < 0 ? low : high;
    end = checked_add(end, reach);
  }
  return {low, checked_add(high, 1)};
}

bool Layout::is_contiguous() const {
  if (count() == 0) return true;
  int64_t expected = 1;
  for (int axis = rank() - 1; axis >= 0; --axis) {
    if (shape[axis] != 1 && strides[axis] != expected) return false;
    expected *= shape[axis];
  }
  return true;
}

bool Layout::is_nested() const {
  if (count() == 0) return true;
  std::vector<std::pair<int64_t, int64_t>> axes;
  for (int axis = 0; axis < rank(); ++axis) {
    if (shape[axis] > 1) axes.emplace_back(checked_mul(strides[axis], strides[axis] < 0 ? -1 : 1), shape[axis]);
  }
  std::ranges::sort(axes);
  int64_t reach = 0;
  for (const auto& [stride, size] : axes) {
    if (stride <= reach) return false;
    reach = checked_add(reach, checked_mul(stride, size - 1));
  }
  return true;
}

Layout Layout::collapsed() const {
  if (count() == 0) return {{0}, {1}, 0};
  Layout result{{}, {}, offset};
  for (int axis = 0; axis < rank(); ++axis) {
    if (shape[axis] == 1) continue;
    if (!result.shape.empty() && result.strides.back() == checked_mul(strides[axis], shape[axis])) {
      result.shape.back() *= shape[axis];
      result.strides.back() = strides[axis];
    } else {
      result.shape.push_back(shape[axis]);
      result.strides.push_back(strides[axis]);
    }
  }
  return result;
}

std::optional<Layout> compose(const Layout& outer, const Layout& inner) {
  Layout result{outer.shape, Dims(outer.shape.size()), 0};
  if (outer.count() == 0) return result;
  const Layout digits = inner.collapsed();
  const Dims weights = row_major_strides(digits.shape);
  // Write the outer offset and strides in the inner shape's mixed radix. The map is affine if no digit ever carries.
  result.offset = digits.offset;
  for (int digit = 0; digit < digits.rank(); ++digit) {
    const auto digit_of = [&](int64_t value) { return value / weights[digit] % digits.shape[digit]; };
    int64_t low = digit_of(outer.offset);
    int64_t high = low;
    result.offset += low * digits.strides[digit];
    for (int axis = 0; axis < outer.rank(); ++axis) {
      if (outer.shape[axis] == 1) continue;
      const int64_t step = digit_of(outer.strides[axis]);
      (step < 0 ? low : high) += step * (outer.shape[axis] - 1);
      result.strides[axis] += step * digits.strides[digit];
    }
    if (low < 0 || high >= digits.shape[digit]) return std::nullopt;
  }
  return result;
}

std::vector<int64_t> positions(const Layout& layout) {
  std::vector<int64_t> result;
  result.reserve(layout.count());
  for_each_position(layout, [&](int64_t position) { result.push_back(position); });
  return result;
}

}  // namespace isograd
