// Strided arrays, and cursors that walk over their elements in row-major order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ir/dtype.h"
#include "ir/layout.h"

namespace isograd::interpreter {

// Does not own its memory.
struct Array {
  DType dtype = DType::kF32;
  Layout layout;
  std::byte* data = nullptr;  // Null for an iota, whose elements are their own positions.

  [[nodiscard]] Bits load(int64_t position) const {
    return data == nullptr ? static_cast<Bits>(position) : load_bits(dtype, address(position));
  }
  void store(int64_t position, Bits bits) const { store_bits(dtype, address(position), bits); }
  [[nodiscard]] std::byte* address(int64_t position) const { return data + position * byte_size(dtype); }
};

// Gives a layout's positions, one at a time.
class Cursor {
 public:
  explicit Cursor(const Layout& layout) : position_(layout.offset) {
    for (int axis = 0; axis < layout.rank(); ++axis) {
      if (layout.shape[axis] > 1) outer_.push_back({layout.shape[axis], layout.strides[axis]});
    }
    if (outer_.empty()) return;
    last_ = outer_.back();
    outer_.pop_back();
  }

  int64_t next() {
    const int64_t current = position_;
    bool carry = step(last_);
    for (auto axis = outer_.rbegin(); carry && axis != outer_.rend(); ++axis) carry = step(*axis);
    return current;
  }

 private:
  struct Axis {
    int64_t size = 1;
    int64_t stride = 0;
    int64_t index = 0;
  };

  // Returns whether the axis has come back to its start.
  bool step(Axis& axis) {
    if (++axis.index < axis.size) {
      position_ += axis.stride;
      return false;
    }
    position_ -= (axis.size - 1) * axis.stride;
    axis.index = 0;
    return true;
  }

  std::vector<Axis> outer_;
  Axis last_;
  int64_t position_;
};

// Reads or writes an array's elements, one at a time.
class Stream {
 public:
  explicit Stream(const Array& array) : array_(array), cursor_(array.layout) {}

  Bits read() { return array_.load(cursor_.next()); }
  void write(Bits bits) { array_.store(cursor_.next(), bits); }

 private:
  Array array_;
  Cursor cursor_;
};

}  // namespace isograd::interpreter
