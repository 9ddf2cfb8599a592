// Sorting, order statistics, and searches in sorted rows.
#include <bit>

#include "frontend/aten/common.h"
#include "frontend/aten/selection.h"

namespace isograd::aten {
namespace {

using OptionalInt = std::optional<int64_t>;

// The first `count` in sorted order, or all of them.
List sorted(Value x, int64_t dim, bool descending, OptionalInt count) {
  const int axis = axis_of(dim, x.rank());
  const Value row = at_least_1d(x);
  const int64_t kept = count.value_or(row.size(axis));
  require(kept >= 0 && kept <= row.size(axis), "cannot take ", kept, " of ", row.size(axis), " elements");
  if (x.rank() == 0) return {x, x.builder().constant(DType::kI64, 0)};
  const Value order = places_in_order(x, axis, descending, 0, kept);
  return {gather(x, order, axis), order};
}

// Picks one element of each row. The index has size 1 along the axis.
using Choice = Value (*)(Value rows, int axis);

template <typename Choose>
List chosen(Value x, int64_t dim, bool keepdim, Choose choose) {
  const int axis = axis_of(dim, x.rank());
  const Value row = at_least_1d(x);
  require_index(row.size(axis) > 0, "there are no elements to choose from");
  const Value index = choose(row, axis);
  Dims shape = index.shape();
  if (!keepdim || x.rank() == 0) shape.erase(shape.begin() + axis);
  return {reshape(gather(row, index, axis), shape), reshape(index, shape)};
}

List kthvalue(Value x, int64_t k, int64_t dim, bool keepdim) {
  return chosen(x, dim, keepdim, [k](Value rows, int axis) {
    require(k >= 1 && k <= rows.size(axis), "there is no element number ", k, " of ", rows.size(axis));
    return places_in_order(rows, axis, false, k - 1, 1);
  });
}

Value order_of(Value rows, int axis) { return places_in_order(rows, axis, false, 0, rows.size(axis)); }

Value positions_in(Value rows, int axis) {
  return broadcast(positions_along(rows.builder(), rows.shape(), axis, DType::kI64), rows.shape());
}

// The lower of two middles, or the first NaN.
Value median_of(Value rows, int axis) {
  const int64_t length = rows.size(axis);
  const Value middle = places_in_order(rows, axis, false, (length - 1) / 2, 1);
  if (!is_float(rows.dtype())) return middle;
  const Value first_nan = reduce(Op::kMin, select(is_nan(widen(rows)), positions_in(rows, axis), length), {axis}, true);
  return select(first_nan < length, first_nan, middle);
}

Value nanmedian_of(Value rows, int axis) {
  const Value order = order_of(rows, axis);
  const Value numbers = sum(convert(eq(widen(rows), widen(rows)), DType::kI64), {axis});
  return gather(order, (select(eq(numbers, 0), rows.size(axis), numbers) - 1) / 2, axis);
}

// The end of the first longest run of equal elements.
Value mode_of(Value rows, int axis) {
  const Value order = order_of(rows, axis);
  const Value ascending = widen(gather(rows, order, axis));
  const Value position = positions_in(rows, axis);
  const Value previous = gather(ascending, position - 1, axis);
  const Value length = position - scan(Op::kMax, select(eq(ascending, previous), 0, position), axis);
  const Value is_longest = eq(length, reduce(Op::kMax, length, {axis}, true));
  return gather(order, reduce(Op::kMin, select(is_longest, position, rows.size(axis)), {axis}, true), axis);
}

template <Choice kChoose>
List along_dim(Value x, int64_t dim, bool keepdim) {
  return chosen(x, dim, keepdim, kChoose);
}

template <Choice kChoose>
Object of_all(Value x) {
  if (x.count() == 0) return x.builder().constant(x.dtype(), std::numeric_limits<double>::quiet_NaN());
  return chosen(flattened(x), 0, false, kChoose)[0];
}

// How many of each row's elements come before x, by a binary search. As in sorting, NaN comes last.
Value search_rows(Value rows, Value x, bool after_equals) {
  const int axis = rows.rank() - 1;
  const int64_t size = rows.size(axis);
  Value count = x.builder().constant(DType::kI64, 0, x.shape());
  for (uint64_t step = std::bit_floor(static_cast<uint64_t>(size)); step > 0; step /= 2) {
    const Value further = count + step;
    const Value last = gather(rows, further - 1, axis);
    const Value is_before = (after_equals ? last <= x : last < x) | is_nan(x);
    count = select((further <= size) & is_before, further, count);
  }
  return count;
}

Object searchsorted(Value rows, Value x, bool as_i32, bool right, const std::optional<std::string>& side,
                    const std::optional<TensorView>& sorter, Context& context) {
  require(!side || *side == "right" || (*side == "left" && !right), "the side must be 'left' or 'right'");
  require(rows.rank() > 0, "the sorted sequence needs an axis");
  const int axis = rows.rank() - 1;
  if (sorter) {
    require_shape(sorter->shape(), rows.shape(), "the sorter");
    rows = gather(rows, checked_index(*sorter, rows.size(axis), context), axis);
  }
  if (axis > 0)
    require_shape(sizes_between(x.shape(), 0, x.rank() - 1), sizes_between(rows.shape(), 0, axis), "the batch");
  const Value count = search_rows(rows, axis == 0 ? flattened(x) : x, right || side == "right");
  return TensorView::fresh(convert(reshape(count, x.shape()), as_i32 ? DType::kI32 : DType::kI64));
}

Object bucketize(Value x, Value boundaries, bool as_i32, bool right, Context& context) {
  require_rank(boundaries.rank(), 1, "the boundaries");
  return searchsorted(boundaries, x, as_i32, right, {}, {}, context);
}

}  // namespace

#define WITH_INDICES "bool keepdim=False) -> (Tensor values, Tensor indices)"
#define SEARCH_OPTIONS "*, bool out_int32=False, bool right=False"

void add_sorting(Table& table) {
  constexpr Typing kCompare = Typing::kCompare;
  table.add("sort(Tensor self, int dim=-1, bool descending=False) -> (Tensor values, Tensor indices)",
            [](Value x, int64_t dim, bool descending) { return sorted(x, dim, descending, {}); });
  table.add(
      "sort.stable(Tensor self, *, bool? stable, int dim=-1, bool descending=False) -> (Tensor values, Tensor indices)",
      [](Value x, std::optional<bool> /*stable*/, int64_t dim, bool descending) {
        return sorted(x, dim, descending, {});
      });
  table.add(
      "topk(Tensor self, SymInt k, int dim=-1, bool largest=True, bool sorted=True) -> (Tensor values, Tensor indices)",
      [](Value x, int64_t k, int64_t dim, bool largest) { return sorted(x, dim, largest, k); });
  table.add("kthvalue(Tensor self, SymInt k, int dim=-1, " WITH_INDICES, kthvalue);
  table.add("median(Tensor self) -> Tensor", of_all<median_of>);
  table.add("median.dim(Tensor self, int dim, " WITH_INDICES, along_dim<median_of>);
  table.add("nanmedian(Tensor self) -> Tensor", of_all<nanmedian_of>);
  table.add("nanmedian.dim(Tensor self, int dim, " WITH_INDICES, along_dim<nanmedian_of>);
  table.add("mode(Tensor self, int dim=-1, " WITH_INDICES, along_dim<mode_of>);
  table.add("searchsorted.Tensor(Tensor sorted_sequence, Tensor self, " SEARCH_OPTIONS
            ", str? side=None, Tensor? sorter=None) -> Tensor",
            kCompare, searchsorted);
  table.add("searchsorted.Scalar(Tensor sorted_sequence, Scalar self, " SEARCH_OPTIONS
            ", str? side=None, Tensor? sorter=None) -> Tensor",
            kCompare, searchsorted);
  table.add("bucketize.Tensor(Tensor self, Tensor boundaries, " SEARCH_OPTIONS ") -> Tensor", kCompare, bucketize);
}

}  // namespace isograd::aten
