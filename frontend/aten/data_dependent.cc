// Operators whose result is a Python number, or has a size that depends on values.
#include <algorithm>
#include <array>

#include "frontend/aten/common.h"

namespace isograd::aten {
namespace {

int64_t read_size(Value size, Context& context) { return static_cast<int64_t>(context.read(size).at(0)); }

int64_t read_count(Value mask, Context& context) {
  return read_size(sum(convert(mask, DType::kI64), identity_permutation(mask.rank()), false), context);
}

// The row-major positions of the first `count` true elements, and -1 once there are no more.
Value true_positions(Value mask, int64_t count) {
  Builder& builder = mask.builder();
  const Value turn = select(flattened(mask), scan(Op::kAdd, convert(flattened(mask), DType::kI64), 0) - 1, -1);
  return put(Op::kCopy, builder.constant(DType::kI64, -1, {count}), 0, turn, builder.iota({mask.count()}, 0));
}

// [count, rank].
Value coordinates(Value mask, int64_t count, int64_t fill) {
  if (mask.rank() == 0) return mask.builder().constant(DType::kI64, 0, {count, 0});
  const Value position = unsqueeze(true_positions(mask, count), 0);
  std::vector<Value> axes(mask.rank());
  Value rest = position;
  for (int axis = mask.rank() - 1; axis > 0; --axis) {
    axes[axis] = rest % mask.size(axis);
    rest = rest / mask.size(axis);
  }
  axes[0] = rest;
  return transposed(select(position < 0, fill, concatenate(axes, 0)));
}

Value nonzero(const TensorView& self, Context& context) {
  const Value mask = self.value(DType::kBool);
  return coordinates(mask, read_count(mask, context), 0);
}

Value masked_select(Value self, const TensorView& mask, Context& context) {
  require(mask.dtype() == DType::kBool, "the mask is ", mask.dtype(), ", not bool");
  const Dims shape = broadcast_shapes(self.shape(), mask.shape());
  const Value picked = broadcast(mask.value(), shape);
  return take(flattened(broadcast(self, shape)), 0, true_positions(picked, read_count(picked, context)));
}

// How often each of `count` bins is named, or the sum of its weights.
Value tally(int64_t count, Value bin, Value weights) {
  return put(Op::kAdd, bin.builder().constant(weights.dtype(), 0, {count}), 0, bin, weights);
}

// Groups equal slices along the axis, all of them or only neighbours. Gives the first slice of each group, each
// slice's group, and the groups' sizes.
std::array<Value, 3> distinct(Value x, int axis, bool sorts, Context& context) {
  const int64_t count = x.size(axis);
  const auto as_rows = [&](Value slices) {
    return reshape(move_axis(widen(slices), axis, 0), {count, element_count(with_size(x.shape(), axis, 1))});
  };
  const Value rows = as_rows(x);
  const Value position = x.builder().iota({count}, 0);
  Value order = position;
  if (sorts) require_few(rows.size(1), "elements in a slice");
  for (int64_t column = sorts ? rows.size(1) : 0; column > 0; --column) {
    const Value keys = flattened(slice(rows, 1, column - 1, 1));
    order = column == rows.size(1) ? argsort(keys, 0, false) : take(order, 0, argsort(take(keys, 0, order), 0, false));
  }
  // Only this reads the slices out of order, which misses the cache.
  const Value ordered = sorts ? take(x, axis, order) : x;
  const Value ordered_rows = as_rows(ordered);
  const int64_t pairs = std::max<int64_t>(count - 1, 0);
  const Value differs = ne(slice(ordered_rows, 0, count - pairs, pairs), slice(ordered_rows, 0, 0, pairs));
  const Value starts = pad(reduce(Op::kMax, differs, {1}), {count - pairs}, {0}, 1);
  const int64_t groups = read_count(starts, context);
  const Value group = scan(Op::kAdd, convert(starts, DType::kI64), 0) - 1;
  return {take(ordered, axis, true_positions(starts, groups)), put(Op::kCopy, position, 0, order, group),
          tally(groups, group, constant_like(group, 1))};
}

// What is not asked for comes back empty.
List unique_elements(const TensorView& self, bool sorts, bool wants_inverse, bool wants_counts, Context& context) {
  const auto [values, inverse, counts] = distinct(flattened(self.value()), 0, sorts, context);
  const Value empty = context.builder().constant(DType::kI64, 0, {0});
  return {values, wants_inverse ? reshape(inverse, self.shape()) : empty, wants_counts ? counts : empty};
}

List unique_slices(const TensorView& self, int64_t dim, bool sorts, Context& context) {
  require(self.rank() > 0, "a 0-d tensor has no slices");
  const auto [values, inverse, counts] = distinct(self.value(), axis_of(dim, self.rank()), sorts, context);
  return {values, inverse, counts};
}

Value bincount(const TensorView& self, const std::optional<TensorView>& weights, int64_t least, Context& context) {
  require(self.rank() == 1 && least >= 0, "it takes a vector, and a minlength that is not negative");
  const Value bin = index_value(self);
  context.check(bin < 0, bin, "there is no bin {}");
  const int64_t count = std::max(least, checked_add(read_size(maximum(reduce(Op::kMax, bin, {0}), -1), context), 1));
  if (!weights) return tally(count, bin, constant_like(bin, 1));
  require_shape(weights->shape(), self.shape(), "the weights");
  return tally(count, bin, weights->value(weights->dtype() == DType::kF32 ? DType::kF32 : DType::kF64));
}

// Each position i, `repeats[i]` times.
Value repeated_positions(const TensorView& repeats, std::optional<int64_t> size, Context& context) {
  require_rank(repeats.rank(), 1, "the repeats");
  const Value counts = index_value(repeats);
  context.check(counts < 0, counts, "cannot repeat {} times");
  const Value total = sum(maximum(counts, 0), {0}, false);
  if (size) context.check(ne(total, *size), total, cat("the repeats add up to {}, not ", *size));
  const Value ends =
      tally(size ? *size : read_size(total, context), scan(Op::kAdd, counts, 0), constant_like(counts, 1));
  return convert(scan(Op::kAdd, ends, 0), repeats.dtype());
}

PythonNumber item(const TensorView& self, Context& context) {
  require(self.count() == 1, "a tensor of ", self.count(), " elements is not one number");
  return context.variable(reshape(self.value(), {}));
}

PythonNumber holds_everywhere(Value condition, Context& context) {
  return context.variable(reduce(Op::kMin, condition, identity_permutation(condition.rank())));
}

PythonNumber allclose(Value a, Value b, double relative, double absolute, bool nans_are_equal, Context& context) {
  const Value gap = abs(a - b);
  const Value is_close = eq(a, b) | ((gap < kInfinity) & (gap <= absolute + relative * abs(b)));
  return holds_everywhere(nans_are_equal ? is_close | (is_nan(a) & is_nan(b)) : is_close, context);
}

void add_numbers(Table& table) {
  table.add("_local_scalar_dense(Tensor self) -> Scalar", item);
  table.add("item(Tensor self) -> Scalar", item);
  table.add("equal(Tensor self, Tensor other) -> bool", Typing::kCompare, [](Value a, Value b, Context& context) {
    return a.shape() == b.shape() ? holds_everywhere(eq(a, b), context) : PythonNumber(false);
  });
  table.add(
      "allclose(Tensor self, Tensor other, float rtol=1.0000000000000001e-05, float atol=1e-08, bool equal_nan=False) "
      "-> bool",
      Typing::kFloat, allclose);
}

#define UNIQUE_OPTIONS "bool return_inverse=False, bool return_counts=False"

void add_unique(Table& table) {
  table.add("_unique(Tensor self, bool sorted=True, bool return_inverse=False) -> (Tensor, Tensor)",
            [](const TensorView& self, bool /*sorted*/, bool wants_inverse, Context& context) {
              const List results = unique_elements(self, true, wants_inverse, false, context);
              return List{results[0], results[1]};
            });
  table.add("_unique2(Tensor self, bool sorted=True, " UNIQUE_OPTIONS ") -> (Tensor, Tensor, Tensor)",
            [](const TensorView& self, bool /*sorted*/, bool wants_inverse, bool wants_counts, Context& context) {
              return unique_elements(self, true, wants_inverse, wants_counts, context);
            });
  table.add(
      "unique_dim(Tensor self, int dim, bool sorted=True, " UNIQUE_OPTIONS ") -> (Tensor, Tensor, Tensor)",
      [](const TensorView& self, int64_t dim, Context& context) { return unique_slices(self, dim, true, context); });
  table.add(
      "unique_consecutive(Tensor self, " UNIQUE_OPTIONS ", int? dim=None) -> (Tensor, Tensor, Tensor)",
      [](const TensorView& self, bool wants_inverse, bool wants_counts, std::optional<int64_t> dim, Context& context) {
        return dim ? unique_slices(self, *dim, false, context)
                   : unique_elements(self, false, wants_inverse, wants_counts, context);
      });
}

}  // namespace

void add_data_dependent(Table& table) {
  add_numbers(table);
  table.add("nonzero(Tensor self) -> Tensor", nonzero);
  table.add("nonzero_static(Tensor self, *, SymInt size, int fill_value=-1) -> Tensor",
            [](const TensorView& self, int64_t size, int64_t fill) {
              return coordinates(self.value(DType::kBool), size, fill);
            });
  table.add("masked_select(Tensor self, Tensor mask) -> Tensor", masked_select);
  table.add("bincount(Tensor self, Tensor? weights=None, SymInt minlength=0) -> Tensor", bincount);
  table.add("repeat_interleave.Tensor(Tensor repeats, *, SymInt? output_size=None) -> Tensor", repeated_positions);
  add_unique(table);
}

}  // namespace isograd::aten
