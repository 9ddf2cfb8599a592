#include "ir/aten/tensor.h"

#include <algorithm>

#include "ir/error.h"

namespace isograd::aten {
namespace {

// Whether the two give the same position to each index. The stride of an axis of size 1 does not matter.
bool same_positions(const Layout& a, const Layout& b) {
  if (a.shape != b.shape || a.offset != b.offset) return false;
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (a.shape[axis] != 1 && a.strides[axis] != b.strides[axis]) return false;
  }
  return true;
}

// Positive if axis `a` should lie outside axis `b`, negative if inside, and 0 if no operand tells.
int compare_axes(int64_t a, int64_t b, const Dims& shape, const std::vector<Layout>& operands) {
  for (const Layout& operand : operands) {
    const auto stride = [&](int64_t axis) {
      const int64_t own = axis - rank_of(shape) + operand.rank();
      return own < 0 || operand.shape[own] != shape[axis] ? 0 : operand.strides[own];
    };
    if (stride(a) == 0 || stride(b) == 0) continue;
    if (stride(a) != stride(b)) return stride(a) > stride(b) ? 1 : -1;
    if (shape[a] > shape[b]) return 1;
  }
  return 0;
}

}  // namespace

Value Storage::in_memory_order() const {
  if (held.is_contiguous()) return contents;
  Dims order = identity_permutation(held.rank());
  std::ranges::sort(order, std::greater(), [&](int64_t axis) { return std::pair(held.strides[axis], -axis); });
  return permute(contents, order);
}

Tensor::Tensor(std::shared_ptr<Storage> storage, Layout layout)
    : storage_(std::move(storage)), layout_(std::move(layout)) {
  require(layout_.shape.size() == layout_.strides.size(), "a view needs one stride for each axis");
  const auto [low, high] = layout_.span();
  const int64_t count = storage_->contents.count();
  require(low >= 0 && high <= count, "a view reaches elements ", low, " to ", high - 1, ", outside its storage of ",
          count);
}

Tensor Tensor::fresh(Value value) { return fresh(value, row_major_strides(value.shape())); }

Tensor Tensor::fresh(Value value, const Dims& strides) {
  const Layout layout{value.shape(), strides};
  require(layout.shape.size() == strides.size(), "a tensor needs one stride for each axis");
  if (is_dense(layout)) return {std::make_shared<Storage>(Storage{value, layout}), layout};
  require(std::ranges::min(strides) >= 0, "a stride is negative");
  Tensor tensor = fresh(value.builder().constant(value.dtype(), 0, {layout.span().second})).with_layout(layout);
  tensor.write(value);
  return tensor;
}

Value Tensor::value() const {
  if (same_positions(layout_, storage_->held)) return storage_->contents;
  if (storage_->last_write && same_positions(layout_, storage_->written.back())) return *storage_->last_write;
  return view(storage_->in_memory_order(), layout_);
}

void Tensor::write(Value value) const {
  require(layout_.is_nested(), "cannot write to a tensor that overlaps itself; clone it first");
  value = broadcast(convert(value, dtype()), shape());
  if (count() == storage_->contents.count() && is_dense(layout_)) {
    storage_->contents = value;
    storage_->held = layout_;
  } else if (count() > 0) {
    storage_->contents = update(storage_->in_memory_order(), layout_, value);
    storage_->held = Layout::row_major(storage_->contents.shape());
  }
  storage_->written.push_back(layout_);
  storage_->last_write = value;
}

bool is_dense(const Layout& layout) {
  const auto [low, high] = layout.span();
  return layout.count() == 0 || (low == layout.offset && high - low == layout.count() && layout.is_nested());
}

Dims strides_in_order(const Dims& shape, const Dims& order) {
  return permuted(row_major_strides(permuted(shape, order)), inverse_permutation(order));
}

Dims channels_last_strides(const Dims& shape) {
  Dims order = identity_permutation(rank_of(shape));
  if (order.size() > 2) std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  return strides_in_order(shape, order);
}

Dims strides_like(const Dims& shape, const std::vector<Layout>& operands) {
  if (std::ranges::all_of(operands, &Layout::is_contiguous)) return row_major_strides(shape);
  // An insertion sort, innermost axis first, that steps over the pairs on which no operand has a say.
  Dims order = identity_permutation(rank_of(shape));
  std::ranges::reverse(order);
  for (int next = 1; next < rank_of(order); ++next) {
    int moving = next;
    for (int earlier = next - 1; earlier >= 0; --earlier) {
      const int verdict = compare_axes(order[earlier], order[moving], shape, operands);
      if (verdict < 0) break;
      if (verdict == 0) continue;
      std::swap(order[earlier], order[moving]);
      moving = earlier;
    }
  }
  std::ranges::reverse(order);
  return strides_in_order(shape, order);
}

}  // namespace isograd::aten
