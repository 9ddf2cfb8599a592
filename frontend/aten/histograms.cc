// Histograms and reductions over segments. Each adds its elements to their bins in order.
#include "frontend/aten/common.h"

namespace isograd::aten {
namespace {

using OptionalTensor = std::optional<TensorView>;
using Values = std::vector<Value>;

// How many of the edges are at most x.
Value edges_up_to(Value edges, Value x, Context& context) {
  return context.call("aten.searchsorted.Tensor", {TensorView::fresh(edges), TensorView::fresh(x)}, {{"right", true}})
      .tensor()
      .value();
}

// 0-d f64 ends. Unless they are given they are those of the data, and a range of one point is widened.
std::pair<Value, Value> range_of(Value x, std::optional<std::pair<double, double>> given, double widening,
                                 Context& context) {
  const auto end = [&](Op combiner, double number) {
    return given || x.count() == 0 ? x.builder().constant(DType::kF64, number)
                                   : convert(reduce(combiner, x, {0}), DType::kF64);
  };
  const Value low = end(Op::kMin, given ? given->first : 0);
  const Value high = end(Op::kMax, given ? given->second : widening < 1 ? 1 : 0);
  check_all(context, is_finite(low) & is_finite(high) & (low <= high), "the range must be finite, and not reversed");
  const Value margin = select(eq(low, high), constant_like(low, widening), 0);
  return {low - margin, high + margin};
}

Value histc(const TensorView& self, int64_t bins, double least, double most, Context& context) {
  require(bins > 0, "the number of bins must be positive, not ", bins);
  require(self.dtype() != DType::kBool, "it does not take bool");
  const Value given = flattened(widen(self.value()));
  const auto [low, high] =
      range_of(given, least == most ? std::nullopt : std::optional(std::pair(least, most)), 1, context);
  // The ends are rounded as the elements were, so that one on an end is inside.
  const auto rounded = [&](Value end) {
    return is_float(self.dtype()) ? convert(convert(end, self.dtype()), DType::kF64) : end;
  };
  const DType real = given.dtype() == DType::kF32 ? DType::kF32 : DType::kF64;
  const Value x = convert(given, DType::kF64);
  const Value place = convert(x - rounded(low), real) * bins / convert(rounded(high) - rounded(low), real);
  const Value bin =
      select((x >= rounded(low)) & (x <= rounded(high)), minimum(convert(place, DType::kI64), bins - 1), -1);
  const Value counts = put(Op::kAdd, x.builder().constant(DType::kI64, 0, {bins}), 0, bin, constant_like(bin, 1));
  return convert(counts, self.dtype());
}

// One vector of coordinates for each dimension.
Values coordinates_of(const TensorView& self) {
  require(self.rank() >= 2, "it takes points along the last axis of a tensor of rank 2 or more");
  require_few(self.shape().back(), "dimensions");
  Values coordinates;
  for (int64_t i = 0; i < self.shape().back(); ++i) coordinates.push_back(flattened(wide(selected(self, -1, i))));
  return coordinates;
}

Values even_edges(const Values& coordinates, const Dims& bins, const std::optional<std::vector<double>>& range,
                  Context& context) {
  require(bins.size() == coordinates.size(), "it needs a number of bins for each dimension");
  require(!range || range->size() == 2 * bins.size(), "the range needs two ends for each dimension");
  Values edges;
  for (size_t i = 0; i < bins.size(); ++i) {
    require(bins[i] > 0, "the number of bins must be positive, not ", bins[i]);
    const auto given = range ? std::optional(std::pair((*range)[2 * i], (*range)[2 * i + 1])) : std::nullopt;
    const auto [low, high] = range_of(coordinates[i], given, 0.5, context);
    const Value k = convert(low.builder().iota({checked_add(bins[i], 1)}, 0), DType::kF64);
    edges.push_back(convert(select(eq(k, bins[i]), high, low + (high - low) * k / bins[i]), coordinates[i].dtype()));
  }
  return edges;
}

Value histogram(const TensorView& self, const Values& coordinates, const Values& edges, const OptionalTensor& weight,
                bool is_density, Context& context) {
  require(edges.size() == coordinates.size() && !edges.empty(), "it needs edges for each dimension");
  Builder& builder = context.builder();
  const int64_t count = coordinates[0].count();
  Dims shape;
  Value bin = builder.constant(DType::kI64, 0, {count});
  Value is_inside = builder.constant(DType::kBool, 1, {count});
  Value volume = builder.constant(DType::kF64, 1);
  for (size_t i = 0; i < edges.size(); ++i) {
    require(edges[i].rank() == 1 && edges[i].count() > 1, "the edges must be a vector of two or more");
    require(edges[i].dtype() == coordinates[i].dtype(), "the edges must have the input's type");
    const int64_t bins = shape.emplace_back(edges[i].count() - 1);
    is_inside =
        is_inside & (coordinates[i] >= slice(edges[i], 0, 0, 1)) & (coordinates[i] <= slice(edges[i], 0, bins, 1));
    bin = bin * bins + minimum(edges_up_to(edges[i], coordinates[i], context), bins) - 1;
    volume = unsqueeze(volume, volume.rank()) *
             convert(slice(edges[i], 0, 1, bins) - slice(edges[i], 0, 0, bins), DType::kF64);
  }
  if (weight)
    require(weight->dtype() == self.dtype() && weight->count() == count,
            "it needs one weight of the input's type for each point");
  const Value amounts = weight ? flattened(weight->value(DType::kF64)) : builder.constant(DType::kF64, 1, {count});
  const Value totals =
      put(Op::kAdd, builder.constant(DType::kF64, 0, {element_count(shape)}), 0, select(is_inside, bin, -1), amounts);
  return convert(is_density ? reshape(totals / sum(totals, {0}), shape) / volume : reshape(totals, shape),
                 self.dtype());
}

List histogram_1d(const TensorView& self, Value edges, const OptionalTensor& weight, bool is_density,
                  Context& context) {
  if (weight) require_shape(weight->shape(), self.shape(), "the weight");
  return {histogram(self, {flattened(wide(self))}, {edges}, weight, is_density, context), convert(edges, self.dtype())};
}

// The elements along `axis` fall into runs, which `lengths` or `offsets` give for each index of the axes before it.
class Segments {
 public:
  Segments(const TensorView& data, const OptionalTensor& lengths, const OptionalTensor& offsets, int64_t dim,
           Context& context)
      : axis_(axis_of(dim, data.rank())) {
    require(lengths || offsets, "it needs lengths or offsets");
    const Value given = index_value(offsets ? *offsets : *lengths);
    require(data.rank() > 0 && given.rank() == axis_ + 1, "the axis must be the last of the lengths or offsets");
    require_shape(sizes_between(given.shape(), 0, axis_), sizes_between(data.shape(), 0, axis_), "their batch");
    const Dims none(given.rank());
    const Value ends = offsets ? given : pad(scan(Op::kAdd, given, axis_), with_size(none, axis_, 1), none, 0);
    const int64_t count = ends.size(axis_) - 1;
    require(count >= 0, "it needs at least one offset");
    const Value sizes = slice(ends, axis_, 1, count) - slice(ends, axis_, 0, count);
    context.check(sizes < 0, sizes, "a segment has length {}");
    context.check((ends < 0) | (ends > data.size(axis_)), ends, "a segment ends at {}, outside the data");
    total_ = slice(ends, axis_, count, 1);
    // An element's segment is one less than the number of ends up to its place.
    const Value none_yet = context.builder().constant(DType::kI64, 0, with_size(ends.shape(), axis_, data.size(axis_)));
    const Value ends_here = scatter(Op::kAdd, none_yet, ends, constant_like(ends, 1), axis_);
    segment_ = broadcast(to_rank(scan(Op::kAdd, ends_here, axis_) - 1, data.rank()), data.shape());
    sizes_ = to_rank(sizes, data.rank());
    shape_ = with_size(data.shape(), axis_, count);
  }

  [[nodiscard]] Value total() const { return total_; }
  [[nodiscard]] Value sizes(DType dtype) const { return convert(sizes_, dtype); }
  [[nodiscard]] const Dims& shape() const { return shape_; }
  [[nodiscard]] Value reduced(Op combiner, Value x, Operand start) const {
    return scatter(combiner, start.to_value(x.builder(), x.dtype(), shape_), segment_, x, axis_);
  }
  // For each element its segment's, or 0.
  [[nodiscard]] Value spread(Value x) const { return gather(broadcast(x, shape_), segment_, axis_); }

 private:
  int axis_;
  Value total_;
  Value segment_;
  Value sizes_;
  Dims shape_;
};

Op combiner_named(const std::string& name) {
  if (name == "sum" || name == "mean") return Op::kAdd;
  if (name == "max" || name == "amax") return Op::kMax;
  if (name == "min" || name == "amin") return Op::kMin;
  require(name == "prod", "there is no reduction '", name, "'");
  return Op::kMul;
}

Value segment_reduce(const TensorView& data, const std::string& name, const OptionalTensor& lengths,
                     const OptionalTensor& indices, const OptionalTensor& offsets, int64_t dim, bool is_unsafe,
                     std::optional<double> initial, Context& context) {
  require(!indices, "it takes lengths or offsets, and no indices");
  const Segments segments(data, lengths, offsets, dim, context);
  if (!offsets && !is_unsafe) {
    context.check(ne(segments.total(), data.size(axis_of(dim, data.rank()))), segments.total(),
                  "the lengths add up to {}, which is not the data's size");
  }
  const Op combiner = combiner_named(name);
  const double identity = combiner == Op::kAdd   ? 0
                          : combiner == Op::kMul ? 1
                          : combiner == Op::kMax ? -kInfinity
                                                 : kInfinity;
  const Value total = segments.reduced(combiner, wide(data), initial.value_or(identity));
  const Value sizes = segments.sizes(total.dtype());
  return convert(name == "mean" ? total / (initial ? maximum(sizes, 1) : sizes) : total, data.dtype());
}

Value segment_reduce_backward(const TensorView& grad, const TensorView& output, const TensorView& data,
                              const std::string& name, const OptionalTensor& lengths, const OptionalTensor& offsets,
                              int64_t dim, std::optional<double> initial, Context& context) {
  const Segments segments(data, lengths, offsets, dim, context);
  require_shape(grad.shape(), segments.shape(), "the gradient");
  require_shape(output.shape(), segments.shape(), "the output");
  const Op combiner = combiner_named(name);
  const Value x = wide(data);
  const Value g = grad.value(x.dtype());
  if (combiner == Op::kAdd)
    return convert(segments.spread(name == "mean" ? g / segments.sizes(x.dtype()) : g), data.dtype());
  if (combiner == Op::kMul) {
    // The product of the others, also where one is 0 or NaN.
    const auto is_among_others = [&](Value holds) {
      const Value own = convert(holds, x.dtype());
      return segments.spread(segments.reduced(Op::kAdd, own, 0)) > own;
    };
    const Value divisor = select(eq(x, 0) | is_nan(x), 1, x);
    const Value product = segments.spread(g * segments.reduced(Op::kMul, divisor, initial.value_or(1)));
    const Value result = select(is_among_others(eq(x, 0)), 0, product / divisor);
    return convert(select(is_among_others(is_nan(x)), std::numeric_limits<double>::quiet_NaN(), result), data.dtype());
  }
  const Value is_extreme = eq(x, segments.spread(output.value(x.dtype()))) | is_nan(x);
  return convert(
      select(is_extreme, segments.spread(g / segments.reduced(Op::kAdd, convert(is_extreme, x.dtype()), 0)), 0),
      data.dtype());
}

}  // namespace

void add_histograms(Table& table) {
  using Range = const std::optional<std::vector<double>>&;
  table.add("histc(Tensor self, int bins=100, Scalar min=0, Scalar max=0) -> Tensor", histc);
  table.add(
      "histogram.bin_ct(Tensor self, int bins=100, *, float[]? range=None, Tensor? weight=None, bool density=False) -> "
      "(Tensor hist, Tensor bin_edges)",
      [](const TensorView& self, int64_t bins, Range range, const OptionalTensor& weight, bool is_density,
         Context& context) {
        return histogram_1d(self, even_edges({flattened(wide(self))}, {bins}, range, context)[0], weight, is_density,
                            context);
      });
  table.add(
      "histogram.bins_tensor(Tensor self, Tensor bins, *, Tensor? weight=None, bool density=False) -> (Tensor hist, "
      "Tensor bin_edges)",
      [](const TensorView& self, const TensorView& edges, const OptionalTensor& weight, bool is_density,
         Context& context) { return histogram_1d(self, wide(edges), weight, is_density, context); });
  table.add(
      "_histogramdd_bin_edges(Tensor self, int[] bins, *, float[]? range=None, Tensor? weight=None, bool "
      "density=False) -> Tensor[]",
      [](const TensorView& self, const Dims& bins, Range range, Context& context) {
        List edges;
        for (const Value each : even_edges(coordinates_of(self), bins, range, context))
          edges.emplace_back(convert(each, self.dtype()));
        return edges;
      });
  table.add(
      "_histogramdd_from_bin_cts(Tensor self, int[] bins, *, float[]? range=None, Tensor? weight=None, bool "
      "density=False) -> Tensor",
      [](const TensorView& self, const Dims& bins, Range range, const OptionalTensor& weight, bool is_density,
         Context& context) {
        const Values coordinates = coordinates_of(self);
        return histogram(self, coordinates, even_edges(coordinates, bins, range, context), weight, is_density, context);
      });
  table.add(
      "_histogramdd_from_bin_tensors(Tensor self, Tensor[] bins, *, Tensor? weight=None, bool density=False) -> Tensor",
      [](const TensorView& self, const std::vector<TensorView>& bins, const OptionalTensor& weight, bool is_density,
         Context& context) {
        Values edges(bins.size());
        std::ranges::transform(bins, edges.begin(), wide);
        return histogram(self, coordinates_of(self), edges, weight, is_density, context);
      });
  table.add(
      "segment_reduce(Tensor data, str reduce, *, Tensor? lengths=None, Tensor? indices=None, Tensor? offsets=None, "
      "int axis=0, bool unsafe=False, Scalar? initial=None) -> Tensor",
      segment_reduce);
  table.add(
      "_segment_reduce_backward(Tensor grad, Tensor output, Tensor data, str reduce, *, Tensor? lengths=None, Tensor? "
      "offsets=None, int axis=0, Scalar? initial=None) -> Tensor",
      segment_reduce_backward);
}

}  // namespace isograd::aten
