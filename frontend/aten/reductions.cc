// Reductions and running reductions.
#include <algorithm>
#include <cmath>

#include "frontend/aten/common.h"
#include "frontend/aten/exponents.h"
#include "frontend/aten/pieces.h"

namespace isograd::aten {
namespace {

using enum Typing;
using OptionalDims = std::optional<Dims>;
using OptionalInt = std::optional<int64_t>;
using OptionalType = std::optional<DType>;

DType accumulated_type(const TensorView& self, OptionalType dtype) {
  return dtype.value_or(is_float(self.dtype()) ? self.dtype() : DType::kI64);
}

// bool is summed by max and multiplied by min, where u8 would wrap.
Op combiner_for(Op combiner, DType dtype) {
  if (dtype != DType::kBool) return combiner;
  return combiner == Op::kAdd ? Op::kMax : Op::kMin;
}

template <Op kCombiner>
Value accumulate(const TensorView& self, const OptionalDims& dims, bool keepdim, OptionalType dtype) {
  const DType type = accumulated_type(self, dtype);
  const Dims axes = reduced_axes(dims, self.rank());
  const Value x = widen(self.value(type));
  if (kCombiner == Op::kMul && is_float(type)) return convert(product_in_range(x, axes, keepdim), type);
  return convert(reduce(combiner_for(kCombiner, type), x, axes, keepdim), type);
}

template <Op kCombiner>
Value accumulate_all(const TensorView& self, OptionalType dtype) {
  return accumulate<kCombiner>(self, {}, false, dtype);
}

template <Op kCombiner>
Value cumulative(const TensorView& self, int64_t dim, OptionalType dtype) {
  const DType type = accumulated_type(self, dtype);
  const Value x = at_least_1d(widen(self.value(type)));
  const int axis = axis_of(dim, self.rank());
  const Value running = kCombiner == Op::kMul && is_float(type) ? running_product_in_range(x, axis)
                                                                : scan(combiner_for(kCombiner, type), x, axis);
  return reshape(convert(running, type), self.shape());
}

Value average(const TensorView& self, const OptionalDims& dims, bool keepdim, OptionalType dtype) {
  const DType type = dtype.value_or(self.dtype());
  require(is_float(type), "it takes floating types, not ", type);
  return convert(mean(self.value(compute_type(type)), reduced_axes(dims, self.rank()), keepdim), type);
}

Value nansum(const TensorView& self, const OptionalDims& dims, bool keepdim, OptionalType dtype) {
  return accumulate<Op::kAdd>(TensorView::fresh(select(is_nan(widen(self.value())), 0, self.value())), dims, keepdim,
                              dtype);
}

template <Op kCombiner>
Value extreme(Value x, const Dims& dims, bool keepdim) {
  const Dims axes = reduced_axes(dims, x.rank());
  require_index(count_along(x.shape(), axes) > 0, "there is no ", kCombiner, " of no elements");
  return reduce(kCombiner, x, axes, keepdim);
}

// The index is that of the first extreme, and NaN is the most extreme value.
template <Op kCombiner>
List extreme_with_index(Value x, int64_t dim, bool keepdim) {
  const int axis = axis_of(dim, x.rank());
  const Value row = at_least_1d(x);
  const Value best = extreme<kCombiner>(row, {axis}, true);
  const Value position = positions_along(x.builder(), row.shape(), axis, index_type(row.size(axis)));
  const Value first = reduce(Op::kMin, select(eq(row, best) | is_nan(row), position, row.size(axis)), {axis}, keepdim);
  const Dims shape = x.rank() == 0 ? Dims{} : first.shape();
  return {reshape(best, shape), reshape(convert(first, DType::kI64), shape)};
}

template <Op kCombiner>
Object index_of_extreme(Value x, OptionalInt dim, bool keepdim) {
  if (dim) return extreme_with_index<kCombiner>(x, *dim, keepdim)[1];
  const Value flat = *extreme_with_index<kCombiner>(reshape(x, {x.count()}), 0, false)[1].template get_if<Value>();
  return to_rank(flat, keepdim ? x.rank() : 0);
}

// For any and all, an empty list of dims means none.
template <Op kCombiner>
Value truth(const TensorView& self, const OptionalDims& dims, bool keepdim) {
  const Dims axes = dims ? axes_of(*dims, self.rank()) : identity_permutation(self.rank());
  return convert(reduce(kCombiner, self.value(DType::kBool), axes, keepdim),
                 self.dtype() == DType::kU8 ? DType::kU8 : DType::kBool);
}

template <Op kCombiner>
Value truth_along(const TensorView& self, int64_t dim, bool keepdim) {
  return truth<kCombiner>(self, Dims{dim}, keepdim);
}

template <bool kRoot>
List spread_and_mean(Value x, const OptionalDims& dims, std::optional<PythonNumber> correction, bool keepdim) {
  const Dims axes = reduced_axes(dims, x.rank());
  const Value plain_mean = mean(x, axes);
  const Value centre = select(is_finite(plain_mean), plain_mean, mean(x * 0x1p-64, axes) * 0x1p64);
  const Value unit = unit_for_squares(x, axes);
  const Value deviation = fma(x, 1 / unit, -centre / unit);
  const double freedom = static_cast<double>(count_along(x.shape(), axes)) - (correction ? correction->real() : 1);
  const Value variance = sum(deviation * deviation, axes, keepdim) / std::max(freedom, 0.0);
  const Value back = reshape(unit, variance.shape());
  return {kRoot ? sqrt(variance) * back : variance * back * back, reshape(centre, variance.shape())};
}

template <bool kRoot>
Object spread(Value x, const OptionalDims& dims, std::optional<PythonNumber> correction, bool keepdim) {
  return spread_and_mean<kRoot>(x, dims, correction, keepdim)[0];
}

Value logsumexp(Value x, const Dims& dims, bool keepdim) {
  const Dims axes = reduced_axes(dims, x.rank());
  const Value top = reduce(Op::kMax, x, axes, true);
  const Value shift = select(eq(abs(top), kInfinity), 0, top);
  const Value total = sum(exp(x - shift), axes, keepdim);
  return log(total) + reshape(shift, total.shape());
}

Value norm(Value x, double order, const Dims& axes, bool keepdim) {
  if (order == 0) return sum(convert(ne(x, 0), x.dtype()), axes, keepdim);
  if (std::isinf(order)) {
    require_index(count_along(x.shape(), axes) > 0, "an infinity norm needs elements");
    return reduce(order > 0 ? Op::kMax : Op::kMin, abs(x), axes, keepdim);
  }
  require(order > 0 || count_along(x.shape(), axes) > 0, "a norm of negative order needs elements");
  const Value total = sum(power(order == 2 ? x : abs(x), order), axes, keepdim);
  const Value root = power(total, 1 / order);
  if (count_along(x.shape(), axes) != 1) return root;
  // The norm of one element is its size, even where its power is out of range.
  const Value is_in_range = is_finite(total) & (total >= smallest_normal(x.dtype()));
  return select(is_in_range, root, reshape(abs(x), root.shape()));
}

Value vector_norm(const TensorView& self, PythonNumber order, const OptionalDims& dims, bool keepdim,
                  OptionalType dtype) {
  const DType type = dtype.value_or(self.dtype());
  require(is_float(type), "it takes floating types, not ", type);
  require(promote_types(self.dtype(), type) == type, "a norm cannot narrow ", self.dtype(), " to ", type);
  return convert(norm(widen(self.value(type)), order.real(), reduced_axes(dims, self.rank()), keepdim), type);
}

// The p-th power of the p-norm, for a finite p other than 0.
Value power_sum(const TensorView& self, PythonNumber order, const OptionalDims& dims, bool keepdim,
                OptionalType dtype) {
  const DType type = dtype.value_or(self.dtype());
  const Value terms = power(abs(wide(TensorView::fresh(self.value(type)))), order.real());
  return convert(sum(terms, reduced_axes(dims, self.rank()), keepdim), type);
}

// The index is that of the last extreme so far.
template <Op kCombiner>
List running_extreme(Value x, int64_t dim) {
  const int axis = axis_of(dim, x.rank());
  const Value row = at_least_1d(x);
  const Value best = scan(kCombiner, row, axis);
  // Narrow positions halve the second scan's memory and arithmetic.
  const DType type = row.size(axis) <= std::numeric_limits<int32_t>::max() ? DType::kI32 : DType::kI64;
  const Value position = positions_along(x.builder(), row.shape(), axis, type);
  const Value last = scan(Op::kMax, select(eq(row, best) | is_nan(row), position, 0), axis);
  return {reshape(best, x.shape()), reshape(convert(last, DType::kI64), x.shape())};
}

// No scan has this combiner, so each step joins every element with the one twice as far back as in the last. The
// steps are in f64, since the backward takes exp of differences of these results.
Value running_logaddexp(Value given, int axis, Context& context) {
  Value x = convert(given, DType::kF64);
  for (int64_t distance = 1; x.rank() > 0 && distance < x.size(axis); distance *= 2) {
    const auto from = [&](int64_t start) { return TensorView::fresh(slice(x, axis, start, x.size(axis) - distance)); };
    const Value later = context.call("aten.logaddexp.default", {from(0), from(distance)}, {}).tensor().value();
    // The first elements have nothing so far back. Adding +0 gives what joining -inf would.
    x = concatenate({slice(x, axis, 0, distance) + 0, later}, axis);
  }
  return convert(x, given.dtype());
}

Value logcumsumexp(Value x, int64_t dim, Context& context) {
  // The two arrays of f64 then take as much memory as a result of f32.
  constexpr int64_t kPieces = 4;
  const int axis = axis_of(dim, x.rank());
  return by_lines(x, axis, kPieces, [&](Value lines) { return running_logaddexp(lines, axis, context); });
}

void add_sums(Table& table) {
  table.add("sum(Tensor self, *, ScalarType? dtype=None) -> Tensor", accumulate_all<Op::kAdd>);
  table.add("sum.dim_IntList(Tensor self, int[1]? dim, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor",
            accumulate<Op::kAdd>);
  table.add("nansum(Tensor self, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor", nansum);
  table.add("prod(Tensor self, *, ScalarType? dtype=None) -> Tensor", accumulate_all<Op::kMul>);
  table.add("prod.dim_int(Tensor self, int dim, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor",
            [](const TensorView& self, int64_t dim, bool keepdim, OptionalType dtype) {
              return accumulate<Op::kMul>(self, Dims{dim}, keepdim, dtype);
            });
  table.add("mean(Tensor self, *, ScalarType? dtype=None) -> Tensor",
            [](const TensorView& self, OptionalType dtype) { return average(self, {}, false, dtype); });
  table.add("mean.dim(Tensor self, int[1]? dim, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor", average);
  table.add("cumsum(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor", cumulative<Op::kAdd>);
  table.add("cumprod(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor", cumulative<Op::kMul>);
  table.add("logcumsumexp(Tensor self, int dim) -> Tensor", kFloatOnly, logcumsumexp);
  table.add("var.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> Tensor", kFloatOnly,
            [](Value x, const OptionalDims& dims, bool unbiased, bool keepdim) {
              return spread<false>(x, dims, PythonNumber(unbiased), keepdim);
            });
  table.add(
      "linalg__powsum(Tensor self, Scalar ord=2, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None) -> "
      "Tensor",
      power_sum);
  table.add("logsumexp(Tensor self, int[1] dim, bool keepdim=False) -> Tensor", kFloat, logsumexp);
  table.add("var.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor",
            kFloatOnly, spread<false>);
  table.add("std.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor",
            kFloatOnly, spread<true>);
  table.add(
      "var_mean.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> "
      "(Tensor, Tensor)",
      kFloatOnly, spread_and_mean<false>);
  table.add(
      "std_mean.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> "
      "(Tensor, Tensor)",
      kFloatOnly, spread_and_mean<true>);
  table.add(
      "linalg_vector_norm(Tensor self, Scalar ord=2, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None) "
      "-> Tensor",
      vector_norm);
}

void add_extremes(Table& table) {
  table.add("amax(Tensor self, int[1] dim=[], bool keepdim=False) -> Tensor", kArithmetic, extreme<Op::kMax>);
  table.add("amin(Tensor self, int[1] dim=[], bool keepdim=False) -> Tensor", kArithmetic, extreme<Op::kMin>);
  table.add("max(Tensor self) -> Tensor", kArithmetic, [](Value x) { return extreme<Op::kMax>(x, {}, false); });
  table.add("min(Tensor self) -> Tensor", kArithmetic, [](Value x) { return extreme<Op::kMin>(x, {}, false); });
  table.add("max.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)", kArithmetic,
            extreme_with_index<Op::kMax>);
  table.add("min.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)", kArithmetic,
            extreme_with_index<Op::kMin>);
  table.add("cummax(Tensor self, int dim) -> (Tensor values, Tensor indices)", kArithmetic, running_extreme<Op::kMax>);
  table.add("cummin(Tensor self, int dim) -> (Tensor values, Tensor indices)", kArithmetic, running_extreme<Op::kMin>);
  table.add("aminmax(Tensor self, *, int? dim=None, bool keepdim=False) -> (Tensor min, Tensor max)", kArithmetic,
            [](Value x, OptionalInt dim, bool keepdim) {
              const Dims dims = dim ? Dims{*dim} : Dims{};
              return List{extreme<Op::kMin>(x, dims, keepdim), extreme<Op::kMax>(x, dims, keepdim)};
            });
  table.add("argmax(Tensor self, int? dim=None, bool keepdim=False) -> Tensor", kNumeric, index_of_extreme<Op::kMax>);
  table.add("argmin(Tensor self, int? dim=None, bool keepdim=False) -> Tensor", kNumeric, index_of_extreme<Op::kMin>);
  table.add("any(Tensor self) -> Tensor", [](const TensorView& self) { return truth<Op::kMax>(self, {}, false); });
  table.add("all(Tensor self) -> Tensor", [](const TensorView& self) { return truth<Op::kMin>(self, {}, false); });
  table.add("_is_any_true(Tensor self) -> Tensor",
            [](const TensorView& self) { return truth<Op::kMax>(self, {}, false); });
  table.add("_is_all_true(Tensor self) -> Tensor",
            [](const TensorView& self) { return truth<Op::kMin>(self, {}, false); });
  table.add("any.dim(Tensor self, int dim, bool keepdim=False) -> Tensor", truth_along<Op::kMax>);
  table.add("all.dim(Tensor self, int dim, bool keepdim=False) -> Tensor", truth_along<Op::kMin>);
  table.add("any.dims(Tensor self, int[]? dim=None, bool keepdim=False) -> Tensor", truth<Op::kMax>);
  table.add("all.dims(Tensor self, int[]? dim=None, bool keepdim=False) -> Tensor", truth<Op::kMin>);
}

}  // namespace

void add_reductions(Table& table) {
  add_sums(table);
  add_extremes(table);
}

}  // namespace isograd::aten
