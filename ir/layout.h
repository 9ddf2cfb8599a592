// Shapes, and affine maps from the indices of a shape to positions in a flat array.
#pragma once

// Moving one copies its unused places too, which g++ takes for a fault.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <absl/container/inlined_vector.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/integers.h"

namespace isograd {

// Held inline, since compiling and calling copy shapes all the time.
using Dims = absl::InlinedVector<int64_t, 5>;

// As std::erase_if and std::erase do for a std::vector.
template <typename T, size_t kInline, typename Test>
void erase_if(absl::InlinedVector<T, kInline>& items, Test test) {
  items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}
void erase(Dims& values, int64_t value);
// Moves `axis` to a place in a permutation; -1 is the last.
void move_axis(Dims& order, int64_t axis, int64_t place);

// These throw an Error where the result does not fit in 64 bits.
inline int64_t checked_add(int64_t a, int64_t b) {
  int64_t sum = 0;
  require(!__builtin_add_overflow(a, b, &sum), "a size overflows 64 bits: ", a, " + ", b);
  return sum;
}

inline int64_t checked_mul(int64_t a, int64_t b) {
  int64_t product = 0;
  require(!__builtin_mul_overflow(a, b, &product), "a size overflows 64 bits: ", a, " * ", b);
  return product;
}
int64_t element_count(const Dims& shape);

inline int rank_of(const Dims& shape) { return static_cast<int>(shape.size()); }
Dims row_major_strides(const Dims& shape);
// Throws where the shapes do not broadcast, by NumPy's rule.
Dims broadcast_shapes(const Dims& a, const Dims& b);
// result[i] = values[order[i]].
Dims permuted(const Dims& values, const Dims& order);
Dims inverse_permutation(const Dims& order);
Dims identity_permutation(int rank);
// "[2, 3]".
std::string to_string(const Dims& dims);

// Index i of `shape` stands for position offset + sum(i[d] * strides[d]). Strides may be zero or negative.
struct Layout {
  Dims shape;
  Dims strides;
  int64_t offset = 0;

  static Layout row_major(const Dims& shape) { return {shape, row_major_strides(shape), 0}; }

  [[nodiscard]] int rank() const { return rank_of(shape); }
  [[nodiscard]] int64_t count() const { return element_count(shape); }
  // The lowest position, and one past the highest; {0, 0} where there is no element.
  [[nodiscard]] std::pair<int64_t, int64_t> span() const;
  // Whether the positions, in index order, are offset, offset + 1 and so on.
  [[nodiscard]] bool is_contiguous() const;
  // Whether the strides nest, each clearing the span of the smaller ones, which keeps all positions distinct.
  [[nodiscard]] bool is_nested() const;
  // The same positions in the same order, with axes of size 1 dropped and neighbours merged where they can be.
  [[nodiscard]] Layout collapsed() const;

  bool operator==(const Layout&) const = default;
};

Layout permuted(const Layout& layout, const Dims& order);

// `outer` points into the row-major order of `inner.shape`. Gives the one layout that does both, if there is one.
std::optional<Layout> compose(const Layout& outer, const Layout& inner);

// The layout's positions, in the row-major order of its indices.
std::vector<int64_t> positions(const Layout& layout);

// Calls visit(position) in the row-major order of the layout's indices.
template <typename Visit>
void for_each_position(const Layout& layout, Visit visit) {
  Dims index(layout.shape.size());
  int64_t position = layout.offset;
  for (int64_t left = layout.count(); left > 0; --left) {
    visit(position);
    for (int axis = layout.rank() - 1; axis >= 0; --axis) {
      if (++index[axis] < layout.shape[axis]) {
        position += layout.strides[axis];
        break;
      }
      position -= (layout.shape[axis] - 1) * layout.strides[axis];
      index[axis] = 0;
    }
  }
}

}  // namespace isograd
