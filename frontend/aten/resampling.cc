// Nearest, linear and cubic upsampling, one axis at a time.
#include <algorithm>

#include "frontend/aten/common.h"
#include "frontend/aten/cubic.h"
#include "frontend/aten/windows.h"

namespace isograd::aten {
namespace {

using Factor = std::optional<double>;

enum class Method : uint8_t { kNearest, kNearestExact, kLinear, kCubic };

struct Resampling {
  Method method;
  bool align_corners;
  std::vector<Factor> factors;  // For each axis of the image, the scale factor that the user gave.
};

// One input position and its weight, for each output position along an axis.
struct Tap {
  Value index;
  std::optional<Value> weight;
};

// How far apart the outputs lie in the input, as a numerator and a denominator.
std::pair<double, double> step_ratio(const Resampling& how, Factor factor, int64_t from, int64_t to) {
  using Ratio = std::pair<double, double>;
  if (how.align_corners) return to > 1 ? Ratio(from - 1, to - 1) : Ratio(0, 1);
  return factor.value_or(0) > 0 ? Ratio(1 / *factor, 1) : Ratio(from, to);
}

// The same, divided in `dtype` as PyTorch does.
Value step_between(Builder& builder, DType dtype, const Resampling& how, Factor factor, int64_t from, int64_t to) {
  const auto [above, below] = step_ratio(how, factor, from, to);
  return builder.constant(dtype, above) / below;
}

std::vector<Tap> taps_for(Value like, const Resampling& how, Factor factor, int64_t from, int64_t to) {
  Builder& builder = like.builder();
  const bool is_nearest = how.method == Method::kNearest || how.method == Method::kNearestExact;
  const DType dtype = is_nearest ? DType::kF32 : like.dtype();
  const Value step = step_between(builder, dtype, how, factor, from, to);
  const Value position = convert(builder.iota({to}, 0), dtype);
  const auto index = [&](Value at) { return clamp(convert(at, DType::kI64), 0, from - 1); };
  if (is_nearest) return {{index((how.method == Method::kNearest ? position : position + 0.5) * step)}};
  Value source = how.align_corners ? position * step : (position + 0.5) * step - 0.5;
  if (how.method == Method::kLinear) source = maximum(source, 0);
  const Value left = floor(source);
  const Value t = source - left;
  if (how.method == Method::kLinear) return {{index(left), 1 - t}, {index(left + 1), t}};
  return {{index(left - 1), far_weight(t + 1)},
          {index(left), near_weight(t)},
          {index(left + 1), near_weight(1 - t)},
          {index(left + 2), far_weight(2 - t)}};
}

// Whether each input position is simply repeated.
bool repeats(const Resampling& how, Factor factor, int64_t from, int64_t to) {
  if (how.method == Method::kLinear) return from == to;
  const int64_t count = to / from;
  return how.method != Method::kCubic && to % from == 0 &&
         (factor.value_or(0) <= 0 || *factor == static_cast<double>(count));
}

Value weighted(Value x, const Tap& tap, int axis) { return tap.weight ? x * to_rank(*tap.weight, x.rank() - axis) : x; }

Dims checked_image(const Dims& sizes, const Resampling& how) {
  return per_axis(sizes, static_cast<int>(how.factors.size()), 1, "image size");
}

Value resample(Value x, const Dims& size, const Resampling& how) {
  const Dims output = checked_image(size, how);
  require_rank(x.rank(), 2 + rank_of(output), "the input");
  const Dims input = checked_image(sizes_between(x.shape(), 2, x.rank()), how);
  for (int i = rank_of(output) - 1; i >= 0; --i) {
    const int axis = 2 + i;
    if (repeats(how, how.factors[i], input[i], output[i])) {
      x = repeat_each(x, with_size(Dims(x.rank(), 1), axis, output[i] / input[i]));
      continue;
    }
    std::optional<Value> total;
    for (const Tap& tap : taps_for(x, how, how.factors[i], input[i], output[i])) {
      const Value term = weighted(take(x, axis, tap.index), tap, axis);
      total = total ? *total + term : term;
    }
    x = total.value_or(x);
  }
  return x;
}

Value resample_backward(Value grad, const Dims& size, const Dims& input_shape, const Resampling& how) {
  const Dims output = checked_image(size, how);
  require_rank(rank_of(input_shape), 2 + rank_of(output), "the input");
  require_shape(grad.shape(), joined(sizes_between(input_shape, 0, 2), output), "the gradient");
  const Dims input = checked_image(sizes_between(input_shape, 2, grad.rank()), how);
  for (int i = rank_of(output) - 1; i >= 0; --i) {
    const int axis = 2 + i;
    Dims shape = with_size(grad.shape(), axis, input[i]);
    if (repeats(how, how.factors[i], input[i], output[i])) {
      shape.insert(shape.begin() + axis + 1, output[i] / input[i]);
      grad = sum(reshape(grad, shape), {axis + 1}, false);
      continue;
    }
    Value total = grad.builder().constant(grad.dtype(), 0, shape);
    for (const Tap& tap : taps_for(grad, how, how.factors[i], input[i], output[i])) {
      total = put(Op::kAdd, total, axis, tap.index, weighted(grad, tap, axis));
    }
    grad = total;
  }
  return grad;
}

// A filter along one axis, as a matrix.
struct Filter {
  Value weights;       // [to, from]
  Value reaches;       // [to, from]: whether the input lies in the output's window, where its weight may still be 0.
  int64_t per_row;     // The most inputs that an output reaches.
  int64_t per_column;  // The most outputs that reach an input.
  // Output i has no weight further than `radius` from the input position (i + 0.5) * step, roundings aside.
  double step;
  double radius;
  bool is_identity = false;

  [[nodiscard]] Filter backward() const {
    return {transposed(weights), transposed(reaches), per_column, per_row, 1 / step, radius / step};
  }
};

// It widens as the image shrinks. Each row of weights adds up to 1.
Filter antialiasing_filter(Value like, const Resampling& how, Factor factor, int64_t from, int64_t to) {
  constexpr double kSharpness = -0.5;
  Builder& builder = like.builder();
  const Value step = step_between(builder, like.dtype(), how, factor, from, to);
  const Value centre = (positions_along(builder, {to, from}, 0, like.dtype()) + 0.5) * step;
  const Value pixel = positions_along(builder, {to, from}, 1, like.dtype());
  const Value d = abs(pixel + 0.5 - centre) / maximum(step, 1);
  const Value weights = how.method == Method::kLinear
                            ? maximum(1 - d, 0)
                            : select(d < 1, near_weight(d, kSharpness), select(d < 2, far_weight(d, kSharpness), 0));
  const Value total = sum(weights, {1});
  const int lobes = how.method == Method::kLinear ? 1 : 2;
  const Value radius = maximum(step, 1) * lobes;
  const Value reaches = (pixel + 0.5 > centre - radius) & (pixel + 0.5 <= centre + radius);
  const auto [above, below] = step_ratio(how, factor, from, to);
  const double width = 2 * lobes * std::max(above / below, 1.0);
  const auto at_most = [](double count, int64_t size) {
    return static_cast<int64_t>(std::min(count + 2, static_cast<double>(size)));
  };
  return {select(eq(total, 0), 0, weights / total),
          reaches,
          at_most(width, from),
          at_most(width * below / above, to),
          above / below,
          width / 2,
          from == to && above == below};
}

// The filter's sums over its windows alone, along the last axis or the one before.
Value sum_windows(Value x, int axis, const Filter& filter) {
  const Dims matrix = filter.weights.shape();
  const Value first = reduce(Op::kMin, select(filter.reaches, x.builder().iota({matrix[1]}, 0), matrix[1]), {1}, true);
  const Value window = first + x.builder().iota({filter.per_row}, 0);
  const Value index = select(gather(filter.reaches, window, 1), window, -1);
  const Value weights = gather(filter.weights, index, 1);
  // A short window is written out, so that a kernel can branch around all of it.
  constexpr int64_t kFewTaps = 64;
  if (filter.per_row <= kFewTaps) {
    Value total = x.builder().constant(x.dtype(), 0);
    for (int64_t tap = 0; tap < filter.per_row; ++tap) {
      const Value weight = to_rank(flattened(slice(weights, 1, tap, 1)), x.rank() - axis);
      total = fma(take(x, axis, slice(index, 1, tap, 1)), weight, total);
    }
    return total;
  }
  Dims shape = with_size(x.shape(), axis, filter.per_row);
  shape.insert(shape.begin() + axis, matrix[0]);
  return sum(reshape(take(x, axis, index), shape) * to_rank(weights, x.rank() + 1 - axis), {axis + 1}, false);
}

Value dense_product(Value x, int axis, Value weights) {
  return axis == x.rank() - 1 ? matmul(x, transposed(weights)) : matmul(weights, x);
}

// The dense product's bits wherever x is finite, from the band of weights that are not zero. It goes by blocks of
// outputs. An output's weights lie in at most two of the dot's chunks, and adding those totals is all that its tree
// does.
std::optional<Value> banded_product(Value x, int axis, const Filter& filter) {
  constexpr int64_t kChunk = 256;
  constexpr int64_t kLeastBlock = 16;
  // Bounds the size of the graph.
  constexpr int64_t kMostBlocks = 512;
  // In multiply-adds. A smaller block costs more to compile and to start than its zeros would.
  constexpr double kLeastWork = 1 << 22;
  const int64_t to = filter.weights.size(0);
  const int64_t from = filter.weights.size(1);
  // A position in f32 is off by a few parts in 2^24.
  const double radius = filter.radius + 1 + static_cast<double>(from) * 0x1p-20;
  const auto inputs_of = [&](int64_t outputs) { return static_cast<double>(outputs) * filter.step + 2 * radius + 2; };
  const auto lines = static_cast<double>(element_count(with_size(x.shape(), axis, 1)));
  int64_t block = kLeastBlock;
  while (block < to && (to > block * kMostBlocks || lines * static_cast<double>(block) * inputs_of(block) < kLeastWork))
    block *= 2;
  if (block >= to || !(inputs_of(block) <= static_cast<double>(from) / 2) || !(2 * radius < kChunk))
    return std::nullopt;
  std::vector<Value> blocks;
  for (int64_t first = 0; first < to; first += block) {
    const int64_t count = std::min(block, to - first);
    const auto input_at = [&](int64_t output, double beyond) {
      return static_cast<int64_t>(
          std::clamp(static_cast<double>(output) * filter.step + beyond, 0.0, static_cast<double>(from)));
    };
    const int64_t end = input_at(first + count, radius + 1);
    Value total = x.builder().constant(x.dtype(), 0, with_size(x.shape(), axis, count));
    for (int64_t begin = input_at(first, -radius), stop = 0; begin < end; begin = stop) {
      stop = std::min(end, (begin / kChunk + 1) * kChunk);
      const Value weights = slice(slice(filter.weights, 0, first, count), 1, begin, stop - begin);
      total = total + dense_product(slice(x, axis, begin, stop - begin), axis, weights);
    }
    blocks.push_back(total);
  }
  return concatenate(blocks, axis);
}

// The result is a matrix product's. But the product's zeros spread an infinity or a NaN over the whole axis, so a
// result that would not be finite is summed again.
Value filtered(Value x, int axis, const Filter& filter) {
  std::optional<Value> product = banded_product(x, axis, filter);
  product = product ? *product + sum(x * 0, {axis}) : dense_product(x, axis, filter.weights);
  return select_rare(~is_finite(*product), sum_windows(x, axis, filter), *product);
}

template <Method kMethod>
struct Antialiased {
  static Value forward(Value x, const Dims& size, bool align_corners, Factor down, Factor across) {
    const auto [rows, columns] = filters(x, x.shape(), size, {kMethod, align_corners, {down, across}});
    // PyTorch's forward skips such an axis, so there a NaN spoils no neighbour. Adding +0 gives the product's bits.
    x = columns.is_identity ? x + 0 : filtered(x, 3, columns);
    return rows.is_identity ? x + 0 : filtered(x, 2, rows);
  }
  static Value backward(Value grad, const Dims& size, const Dims& input, bool align_corners, Factor down,
                        Factor across) {
    const auto [rows, columns] = filters(grad, input, size, {kMethod, align_corners, {down, across}});
    require_shape(grad.shape(), joined(sizes_between(input, 0, 2), {rows.weights.size(0), columns.weights.size(0)}),
                  "the gradient");
    return filtered(filtered(grad, 3, columns.backward()), 2, rows.backward());
  }
  static std::pair<Filter, Filter> filters(Value like, const Dims& shape, const Dims& size, const Resampling& how) {
    require_rank(rank_of(shape), 4, "the input");
    const Dims input = checked_image(sizes_between(shape, 2, 4), how);
    const Dims output = checked_image(size, how);
    return {antialiasing_filter(like, how, how.factors[0], input[0], output[0]),
            antialiasing_filter(like, how, how.factors[1], input[1], output[1])};
  }
};

Value real_image(Value x) {
  require(is_float(x.dtype()) || x.dtype() == DType::kU8, "it takes floating types and u8, not ", x.dtype());
  return is_float(x.dtype()) ? x : convert(x, DType::kF32);
}

Value image_like(Value given, Value real) {
  return is_float(given.dtype()) ? real : convert(round(clamp(real, 0, 255)), DType::kU8);
}

// Adds images of bytes to an operator on two axes. They are resampled in f32 and rounded.
template <Method kMethod, typename Pair>
struct WithBytes : Pair {
  static Value forward(Value x, const Dims& size, bool align_corners, Factor down, Factor across) {
    const auto pass = [&](Value image, const Dims& to, Factor first, Factor second) {
      return image_like(x, Pair::forward(real_image(image), to, align_corners, first, second));
    };
    if (kMethod == Method::kLinear || is_float(x.dtype()) || x.rank() != 4 || size.size() != 2) {
      return pass(x, size, down, across);
    }
    // A cubic overshoots, and PyTorch clamps it after each axis.
    return pass(pass(x, {x.size(2), size[1]}, std::nullopt, across), size, down, std::nullopt);
  }
};

// The spelling that takes either a size or scale factors.
Value resample_by_either(Value x, const std::optional<Dims>& size, const std::optional<std::vector<double>>& factors,
                         Resampling how) {
  require_rank(x.rank(), 4, "the input");
  require(size.has_value() != factors.has_value(), "it needs either an output size or scale factors");
  how.factors.resize(2);
  if (size) return resample(x, *size, how);
  require(factors->size() == 2, "it needs 2 scale factors");
  Dims scaled_size;
  for (int i = 0; i < 2; ++i) {
    const double length = static_cast<double>(x.size(2 + i)) * (*factors)[i];
    require(length >= 1 && length < 0x1p31, "the scale factor cannot be ", (*factors)[i]);
    scaled_size.push_back(static_cast<int64_t>(length));
    how.factors[i] = (*factors)[i];
  }
  return resample(x, scaled_size, how);
}

template <Method kMethod, typename... Factors>
struct Nearest {
  static Value forward(Value x, const Dims& size, Factors... factors) {
    return resample(x, size, {kMethod, false, {factors...}});
  }
  static Value backward(Value grad, const Dims& size, const Dims& input, Factors... factors) {
    return resample_backward(grad, size, input, {kMethod, false, {factors...}});
  }
};

template <Method kMethod, typename... Factors>
struct Smooth {
  static Value forward(Value x, const Dims& size, bool align_corners, Factors... factors) {
    return resample(x, size, {kMethod, align_corners, {factors...}});
  }
  static Value backward(Value grad, const Dims& size, const Dims& input, bool align_corners, Factors... factors) {
    return resample_backward(grad, size, input, {kMethod, align_corners, {factors...}});
  }
};

template <typename Pair>
void add_pair(Table& table, Typing typing, std::string_view forward, std::string_view backward) {
  table.add(forward, typing, Pair::forward, Strides::kLikeImage);
  table.add(backward, Typing::kFloatOnly, Pair::backward, Strides::kLikeImage);
}

}  // namespace

// The schemas of an operator on images of RANK axes, and of its backward.
#define SCHEMAS(NAME, RANK, INPUT_RANK, REST)                                                                       \
  NAME "(Tensor self, SymInt[" #RANK "] output_size, " REST ") -> Tensor",                                          \
      NAME "_backward(Tensor grad_output, SymInt[" #RANK "] output_size, SymInt[" #INPUT_RANK "] input_size, " REST \
           ") -> Tensor"
#define SCALES_1D "float? scales=None"
#define SCALES_2D "float? scales_h=None, float? scales_w=None"
#define SCALES_3D "float? scales_d=None, " SCALES_2D

void add_resampling(Table& table) {
  using enum Typing;
  add_pair<Nearest<Method::kNearest, Factor>>(table, kMove, SCHEMAS("upsample_nearest1d", 1, 3, SCALES_1D));
  add_pair<Nearest<Method::kNearest, Factor, Factor>>(table, kMove, SCHEMAS("upsample_nearest2d", 2, 4, SCALES_2D));
  add_pair<Nearest<Method::kNearest, Factor, Factor, Factor>>(table, kMove,
                                                              SCHEMAS("upsample_nearest3d", 3, 5, SCALES_3D));
  add_pair<Nearest<Method::kNearestExact, Factor>>(table, kMove, SCHEMAS("_upsample_nearest_exact1d", 1, 3, SCALES_1D));
  add_pair<Nearest<Method::kNearestExact, Factor, Factor>>(table, kMove,
                                                           SCHEMAS("_upsample_nearest_exact2d", 2, 4, SCALES_2D));
  add_pair<Nearest<Method::kNearestExact, Factor, Factor, Factor>>(
      table, kMove, SCHEMAS("_upsample_nearest_exact3d", 3, 5, SCALES_3D));
  add_pair<Smooth<Method::kLinear, Factor>>(table, kFloatOnly,
                                            SCHEMAS("upsample_linear1d", 1, 3, "bool align_corners, " SCALES_1D));
  add_pair<WithBytes<Method::kLinear, Smooth<Method::kLinear, Factor, Factor>>>(
      table, kNumeric, SCHEMAS("upsample_bilinear2d", 2, 4, "bool align_corners, " SCALES_2D));
  add_pair<Smooth<Method::kLinear, Factor, Factor, Factor>>(
      table, kFloatOnly, SCHEMAS("upsample_trilinear3d", 3, 5, "bool align_corners, " SCALES_3D));
  add_pair<WithBytes<Method::kCubic, Smooth<Method::kCubic, Factor, Factor>>>(
      table, kNumeric, SCHEMAS("upsample_bicubic2d", 2, 4, "bool align_corners, " SCALES_2D));
  add_pair<WithBytes<Method::kLinear, Antialiased<Method::kLinear>>>(
      table, kNumeric, SCHEMAS("_upsample_bilinear2d_aa", 2, 4, "bool align_corners, " SCALES_2D));
  add_pair<WithBytes<Method::kCubic, Antialiased<Method::kCubic>>>(
      table, kNumeric, SCHEMAS("_upsample_bicubic2d_aa", 2, 4, "bool align_corners, " SCALES_2D));
  using Factors = std::optional<std::vector<double>>;
  table.add(
      "upsample_nearest2d.vec(Tensor input, SymInt[]? output_size, float[]? scale_factors) -> Tensor",
      [](Value x, const std::optional<Dims>& size, const Factors& factors) {
        return resample_by_either(x, size, factors, {Method::kNearest, false});
      },
      Strides::kLikeImage);
  table.add(
      "upsample_bilinear2d.vec(Tensor input, SymInt[]? output_size, bool align_corners, float[]? scale_factors) -> "
      "Tensor",
      kNumeric,
      [](Value x, const std::optional<Dims>& size, bool align_corners, const Factors& factors) {
        return image_like(x, resample_by_either(real_image(x), size, factors, {Method::kLinear, align_corners}));
      },
      Strides::kLikeImage);
}

}  // namespace isograd::aten
