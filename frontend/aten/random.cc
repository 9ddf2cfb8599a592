// Random operators. Each takes one key, and distributions that are the same give the same bits under every name.
#include <cmath>
#include <numbers>

#include "frontend/aten/common.h"
#include "frontend/aten/exponents.h"
#include "frontend/aten/philox.h"
#include "frontend/aten/pieces.h"
#include "frontend/aten/rejection.h"
#include "ir/math/scalar.h"

namespace isograd::aten {
namespace {

using OptionalType = std::optional<DType>;
using Generator = const Object&;  // Always None.

constexpr double kLeastPositive = std::numeric_limits<double>::denorm_min();

DType real_type(DType dtype) {
  require(is_float(dtype), "it takes floating types, not ", dtype);
  return compute_type(dtype);
}

// Parameters that may change from call to call are checked as the graph runs.
void check_order(Context& context, Value low, Value high, const char* problem) {
  if (low.node().op == Op::kConstant && high.node().op == Op::kConstant) {
    require(to_double(low.dtype(), low.node().constant) <= to_double(high.dtype(), high.node().constant), problem);
  } else {
    check_all(context, low <= high, problem);
  }
}

void check_between(Context& context, double low, Value x, double high, const char* problem) {
  check_order(context, constant_like(x, low), x, problem);
  check_order(context, x, constant_like(x, high), problem);
}

Value parameter(Context& context, PythonNumber number) { return number.to_value(context.builder(), DType::kF64); }

Value unit(const Dims& shape, DType dtype, Context& context) {
  return random_uniform(context.random_key(), real_type(dtype), shape);
}

// Never 0, which would have no logarithm.
Value exponential_from(Value u) { return -log1p(-maximum(u, u.dtype() == DType::kF64 ? 0x1p-54 : 0x1p-25)); }

Value unit_exponential(const Dims& shape, DType dtype, Context& context) {
  return exponential_from(unit(shape, dtype, context));
}

Value uniform(const Dims& shape, DType dtype, Value from, Value to, Context& context) {
  const Value u = unit(shape, dtype, context);
  const Value x = convert(fma(u, convert(to - from, u.dtype()), convert(from, u.dtype())), dtype);
  // Rounding may reach the open end.
  return select(eq(widen(x), widen(convert(to, dtype))), convert(from, dtype), x);
}

Value uniform_like(const TensorView& self, PythonNumber from, PythonNumber to, Context& context) {
  const Value low = parameter(context, from);
  const Value high = parameter(context, to);
  check_order(context, low, high, "'from' must not be above 'to'");
  const double largest = largest_float(self.dtype());
  for (const Value size : {-low, high, high - low}) {
    check_order(context, size, constant_like(size, largest), "the type must hold 'from', 'to' and their difference");
  }
  return uniform(self.shape(), self.dtype(), low, high, context);
}

Value rand(const Dims& shape, OptionalType dtype, Context& context) {
  return uniform(shape, dtype.value_or(DType::kF32), parameter(context, PythonNumber(0.0)),
                 parameter(context, PythonNumber(1.0)), context);
}

// In the type that arithmetic on `dtype` uses.
Value gaussian(const Dims& shape, DType dtype, Value mean, Value deviation, Context& context) {
  check_order(context, constant_like(deviation, 0), deviation, "the standard deviation must not be negative");
  const Value z = random_normal(context.random_key(), real_type(dtype), shape);
  return fma(z, convert(deviation, z.dtype()), convert(mean, z.dtype()));
}

Value normal(PythonNumber mean, PythonNumber deviation, const Dims& shape, Generator /*generator*/, OptionalType dtype,
             Context& context) {
  const DType type = dtype.value_or(DType::kF32);
  return convert(gaussian(shape, type, parameter(context, mean), parameter(context, deviation), context), type);
}

Value normal_like(const TensorView& self, PythonNumber mean, PythonNumber deviation, Context& context) {
  return normal(mean, deviation, self.shape(), {}, self.dtype(), context);
}

Value normal_of_operands(Value mean, Value deviation, Context& context) {
  return gaussian(broadcast_shapes(mean.shape(), deviation.shape()), mean.dtype(), mean, deviation, context);
}

Value randn(const Dims& shape, OptionalType dtype, Context& context) {
  return normal(PythonNumber(0.0), PythonNumber(1.0), shape, {}, dtype, context);
}

template <Value (*kDraw)(const Dims&, OptionalType, Context&)>
struct Spellings {
  static Value with_generator(const Dims& shape, Generator /*generator*/, OptionalType dtype, Context& context) {
    return kDraw(shape, dtype, context);
  }
  static Value like(const TensorView& self, OptionalType dtype, Context& context) {
    return kDraw(self.shape(), dtype.value_or(self.dtype()), context);
  }
  static Value like_with_generator(const TensorView& self, Generator /*generator*/, OptionalType dtype,
                                   Context& context) {
    return like(self, dtype, context);
  }
};

Value bernoulli(const TensorView& self, const Object& p, Context& context) {
  const std::optional<PythonNumber> number = p.number();
  const Value chance = number ? parameter(context, *number) : wide(p.tensor());
  check_between(context, 0, chance, 1, "a probability must be between 0 and 1");
  return convert(random_mask(context.random_key(), chance, self.shape()), self.dtype());
}

Object bernoulli_in_place(const Object& self, const Object& p, Context& context) {
  self.tensor().write(bernoulli(self.tensor(), p, context));
  return self;
}

// Eager dropout is bernoulli_(1 - p). It draws nothing where the mask is certain, so neither does this.
List native_dropout(Value x, double p, std::optional<bool> train, Context& context) {
  require(p >= 0 && p <= 1, "the dropout probability must be between 0 and 1, not ", p);
  Builder& builder = context.builder();
  if (p == 0 || !train.value_or(true) || x.count() == 0) return {x, builder.constant(DType::kBool, 1, x.shape())};
  const Value mask = p == 1 ? builder.constant(DType::kBool, 0, x.shape())
                            : random_mask(context.random_key(), builder.constant(DType::kF64, 1 - p), x.shape());
  const Value factor = convert(mask, real_type(x.dtype())) * (p == 1 ? 0 : 1 / (1 - p));
  return {convert(widen(x) * factor, x.dtype()), mask};
}

// The largest of the run of integers from 0 on that the type holds.
int64_t largest_integer(DType dtype) {
  if (is_half(dtype)) return dtype == DType::kF16 ? 1 << 11 : 1 << 8;
  if (is_float(dtype)) return int64_t{1} << (dtype == DType::kF32 ? 24 : 53);
  if (dtype == DType::kBool || dtype == DType::kU8) return dtype == DType::kBool ? 1 : 255;
  return std::numeric_limits<int64_t>::max() >> (64 - 8 * byte_size(dtype));
}

// From `low` up to `end`, or else as far as the type goes.
Value integers(const Dims& shape, DType dtype, int64_t low, std::optional<int64_t> end, Context& context) {
  require(!end || low < *end, "the range from ", low, " to ", end.value_or(0), " is empty");
  const int64_t largest = largest_integer(dtype);
  const int64_t high = end ? *end - 1 : largest;
  const int64_t least = dtype == DType::kBool || dtype == DType::kU8 ? 0 : -largest - 1;
  const auto fits = [&](int64_t bound) {
    return is_float(dtype) ? std::abs(static_cast<double>(bound)) <= largest_float(dtype)
                           : bound >= least && bound <= largest;
  };
  require(low <= high && fits(low) && fits(high), "the range does not fit ", dtype);
  const uint64_t count = static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1;  // 0 stands for all 2^64.
  const Value bits = random_bits(context.random_key(), shape);
  return convert(count == 0 ? bits : mul_high(bits, count) + low, dtype);
}

Value randint(int64_t low, int64_t high, const Dims& shape, OptionalType dtype, Context& context) {
  return integers(shape, dtype.value_or(DType::kI64), low, high, context);
}

Value randint_like(const TensorView& self, int64_t low, int64_t high, OptionalType dtype, Context& context) {
  return integers(self.shape(), dtype.value_or(self.dtype()), low, high, context);
}

Value randperm(int64_t count, OptionalType dtype, Context& context) {
  const DType type = dtype.value_or(DType::kI64);
  require(count >= 0 && count - 1 <= largest_integer(type), "cannot permute ", count, " integers of type ", type);
  return convert(argsort(random_bits(context.random_key(), {count}), 0, false), type);
}

// In each row, the first to ring of clocks whose rates are its probabilities. A rate of -0 must never ring either.
Value draw_without_replacement(Value rates, int64_t samples, Value key) {
  constexpr int64_t kPieces = 8;
  const int axis = rates.rank() - 1;
  return by_pieces(rates, 0, axis == 0 ? 1 : kPieces, [&](Value rows, int64_t start) {
    const Value uniforms =
        start == 0
            ? random_uniform(key, DType::kF64, rows.shape())
            : random_uniform_from(key, key.builder().constant(DType::kI64, start * rows.size(axis), {}), rows.shape());
    const Value times = exponential_from(uniforms) / convert(abs(rows), DType::kF64);
    return slice(argsort(times, axis, false), axis, 0, samples);
  });
}

Value multinomial(const TensorView& self, int64_t samples, bool replacement, Context& context) {
  require(self.rank() == 1 || self.rank() == 2, "the probabilities must have rank 1 or 2");
  const int axis = self.rank() - 1;
  const int64_t size = self.size(axis);
  require(samples > 0 && size > 0 && (replacement || samples <= size), "cannot draw ", samples, " of ", size);
  const Value given = wide(self);
  check_between(context, 0, given, largest_float(given.dtype()), "a probability is negative, infinite or NaN");
  check_order(context, parameter(context, PythonNumber(kLeastPositive)),
              convert(reduce(Op::kMax, given, {axis}), DType::kF64), "all probabilities of a row are 0");
  if (!replacement) return draw_without_replacement(given, samples, context.random_key());
  const Value p = convert(given, DType::kF64);
  // A running sum in tree order may dip, or rise at a zero, by a rounding.
  const Value ends = scan(Op::kMax, select(p > 0, scan(Op::kAdd, p, axis), 0), axis);
  const Value points = unit(with_size(p.shape(), axis, samples), DType::kF64, context) * slice(ends, axis, size - 1, 1);
  const Object found =
      context.call("aten.searchsorted.Tensor", {TensorView::fresh(ends), TensorView::fresh(points)}, {{"right", true}});
  return minimum(found.tensor().value(), size - 1);
}

Value exponential(const TensorView& self, double rate, Context& context) {
  require(rate > 0, "the rate must be positive, not ", rate);
  return convert(unit_exponential(self.shape(), self.dtype(), context) / rate, self.dtype());
}

Value geometric(const TensorView& self, double p, Context& context) {
  require(p > 0 && p < 1, "the probability must be strictly between 0 and 1, not ", p);
  const Value rate = -log1p(parameter(context, PythonNumber(-p)));
  return convert(ceil(unit_exponential(self.shape(), DType::kF64, context) / rate), self.dtype());
}

Value cauchy(const TensorView& self, double median, double width, Context& context) {
  require(width > 0, "sigma must be positive, not ", width);
  const Value angle = (unit(self.shape(), self.dtype(), context) - 0.5) * std::numbers::pi;
  return convert(fma(elementwise(Op::kTan, {angle}), width, median), self.dtype());
}

Value log_normal(const TensorView& self, PythonNumber mean, PythonNumber deviation, Context& context) {
  check_order(context, parameter(context, PythonNumber(kLeastPositive)), parameter(context, deviation),
              "the standard deviation must be positive");
  return convert(
      exp(gaussian(self.shape(), self.dtype(), parameter(context, mean), parameter(context, deviation), context)),
      self.dtype());
}

void check_natural(Value x, Context& context) {
  x = convert(x, DType::kF64);
  check_order(context, constant_like(x, 0), x, "a parameter is negative or NaN");
}

Value natural_parameter(Value x, Context& context) {
  x = convert(x, DType::kF64);
  check_natural(x, context);
  return abs(x);  // It may be -0.
}

// As in PyTorch it is never 0, so that its logarithm is finite.
Value positive(Value x, DType dtype) { return maximum(convert(x, dtype), smallest_normal(dtype)); }

Value dirichlet(Value concentration, Context& context) {
  const Value gammas = positive(draw_gamma(natural_parameter(concentration, context), context), DType::kF64);
  const Value shares = positive(gammas / sum(gammas, axes_of({-1}, gammas.rank())), concentration.dtype());
  return minimum(shares, 1 - (shares.dtype() == DType::kF64 ? 0x1p-53 : 0x1p-24));
}

// The result, and each element's slope.
List rrelu(const TensorView& self, const TensorView& noise, PythonNumber lower, PythonNumber upper, bool training,
           Context& context) {
  const Value x = wide(self);
  const Value low = parameter(context, lower);
  const Value high = parameter(context, upper);
  check_order(context, low, high, "the lower bound must not be above the upper");
  if (!training)
    return {convert(select(x > 0, x, x * convert((low + high) / 2, x.dtype())), self.dtype()), noise.value()};
  require_shape(noise.shape(), self.shape(), "the noise");
  const Value slope = select(x <= 0, uniform(self.shape(), x.dtype(), low, high, context), 1);
  return {convert(x * slope, self.dtype()), convert(slope, noise.dtype())};
}

#define GENERATOR "Generator? generator=None"
#define INTEGER_OPTIONS "ScalarType? dtype=4, " PLACE_OPTIONS

constexpr Strides kLikeFirst = Strides::kLikeFirst;

void add_reals(Table& table) {
  table.add("rand(SymInt[] size, *, " OPTIONS ") -> Tensor", rand);
  table.add("rand.generator(SymInt[] size, *, Generator? generator, " OPTIONS ") -> Tensor",
            Spellings<rand>::with_generator);
  table.add("rand_like(Tensor self, *, " LIKE_OPTIONS ") -> Tensor", Spellings<rand>::like, kLikeFirst);
  table.add("rand_like.generator(Tensor self, *, Generator? generator, " LIKE_OPTIONS ") -> Tensor",
            Spellings<rand>::like_with_generator, kLikeFirst);
  table.add("uniform(Tensor self, float from=0., float to=1., *, " GENERATOR ") -> Tensor", uniform_like, kLikeFirst);
  table.add("randn(SymInt[] size, *, " OPTIONS ") -> Tensor", randn);
  table.add("randn.generator(SymInt[] size, *, Generator? generator, " OPTIONS ") -> Tensor",
            Spellings<randn>::with_generator);
  table.add("randn_like(Tensor self, *, " LIKE_OPTIONS ") -> Tensor", Spellings<randn>::like, kLikeFirst);
  table.add("randn_like.generator(Tensor self, *, Generator? generator, " LIKE_OPTIONS ") -> Tensor",
            Spellings<randn>::like_with_generator, kLikeFirst);
  table.add("normal.float_float(float mean, float std, SymInt[] size, *, " GENERATOR ", " OPTIONS ") -> Tensor",
            normal);
  table.add("normal.Tensor_float(Tensor mean, float std=1., *, " GENERATOR ") -> Tensor", Typing::kFloatOnly,
            normal_of_operands);
  table.add("normal.float_Tensor(float mean, Tensor std, *, " GENERATOR ") -> Tensor", Typing::kFloatOnly,
            normal_of_operands);
  table.add("normal.Tensor_Tensor(Tensor mean, Tensor std, *, " GENERATOR ") -> Tensor", Typing::kFloatOnly,
            normal_of_operands);
  table.add("normal_functional(Tensor self, float mean=0., float std=1., *, " GENERATOR ") -> Tensor", normal_like,
            kLikeFirst);
  table.add("normal_(Tensor(a!) self, float mean=0., float std=1., *, " GENERATOR ") -> Tensor(a!)",
            [](const Object& self, PythonNumber mean, PythonNumber deviation, Context& context) {
              self.tensor().write(normal_like(self.tensor(), mean, deviation, context));
              return self;
            });
  table.add("log_normal(Tensor self, float mean=1., float std=2., *, " GENERATOR ") -> Tensor", log_normal, kLikeFirst);
  table.add("exponential(Tensor self, float lambd=1., *, " GENERATOR ") -> Tensor", exponential, kLikeFirst);
  table.add("cauchy(Tensor self, float median=0., float sigma=1., *, " GENERATOR ") -> Tensor", cauchy, kLikeFirst);
}

void add_integers(Table& table) {
  table.add("randint(SymInt high, SymInt[] size, *, " INTEGER_OPTIONS ") -> Tensor",
            [](int64_t high, const Dims& shape, OptionalType dtype, Context& context) {
              return randint(0, high, shape, dtype, context);
            });
  table.add("randint.generator(SymInt high, SymInt[] size, *, Generator? generator, " INTEGER_OPTIONS ") -> Tensor",
            [](int64_t high, const Dims& shape, Generator, OptionalType dtype, Context& context) {
              return randint(0, high, shape, dtype, context);
            });
  table.add("randint.low(SymInt low, SymInt high, SymInt[] size, *, " INTEGER_OPTIONS ") -> Tensor", randint);
  table.add("randint.low_generator(SymInt low, SymInt high, SymInt[] size, *, Generator? generator, " INTEGER_OPTIONS
            ") -> Tensor",
            [](int64_t low, int64_t high, const Dims& shape, Generator, OptionalType dtype, Context& context) {
              return randint(low, high, shape, dtype, context);
            });
  table.add(
      "randint_like(Tensor self, SymInt high, *, " LIKE_OPTIONS ") -> Tensor",
      [](const TensorView& self, int64_t high, OptionalType dtype, Context& context) {
        return randint_like(self, 0, high, dtype, context);
      },
      kLikeFirst);
  table.add(
      "randint_like.generator(Tensor self, SymInt high, *, Generator? generator, " LIKE_OPTIONS ") -> Tensor",
      [](const TensorView& self, int64_t high, Generator, OptionalType dtype, Context& context) {
        return randint_like(self, 0, high, dtype, context);
      },
      kLikeFirst);
  table.add("randint_like.low_dtype(Tensor self, SymInt low, SymInt high, *, " LIKE_OPTIONS ") -> Tensor", randint_like,
            kLikeFirst);
  table.add(
      "randint_like.low_generator_dtype(Tensor self, SymInt low, SymInt high, *, Generator? generator, " LIKE_OPTIONS
      ") -> Tensor",
      [](const TensorView& self, int64_t low, int64_t high, Generator, OptionalType dtype, Context& context) {
        return randint_like(self, low, high, dtype, context);
      },
      kLikeFirst);
  table.add(
      "random(Tensor self, *, " GENERATOR ") -> Tensor",
      [](const TensorView& self, Context& context) { return integers(self.shape(), self.dtype(), 0, {}, context); },
      kLikeFirst);
  table.add(
      "random.to(Tensor self, int to, *, " GENERATOR ") -> Tensor",
      [](const TensorView& self, int64_t to, Context& context) { return randint_like(self, 0, to, {}, context); },
      kLikeFirst);
  table.add(
      "random.from(Tensor self, int from, int? to, *, " GENERATOR ") -> Tensor",
      [](const TensorView& self, int64_t from, std::optional<int64_t> to, Context& context) {
        return integers(self.shape(), self.dtype(), from, to, context);
      },
      kLikeFirst);
  table.add("randperm(SymInt n, *, " INTEGER_OPTIONS ") -> Tensor", randperm);
  table.add(
      "randperm.generator(SymInt n, *, Generator? generator, " INTEGER_OPTIONS ") -> Tensor",
      [](int64_t count, Generator, OptionalType dtype, Context& context) { return randperm(count, dtype, context); });
  table.add("geometric(Tensor self, float p, *, " GENERATOR ") -> Tensor", geometric, kLikeFirst);
  table.add("multinomial(Tensor self, SymInt num_samples, bool replacement=False, *, " GENERATOR ") -> Tensor",
            multinomial);
}

void add_rejections(Table& table) {
  constexpr Typing kFloatOnly = Typing::kFloatOnly;
  table.add("poisson(Tensor self, " GENERATOR ") -> Tensor", kFloatOnly, [](Value rate, Context& context) {
    check_natural(rate, context);
    return draw_poisson(rate, context);
  });
  table.add("_standard_gamma(Tensor self, " GENERATOR ") -> Tensor", kFloatOnly, [](Value alpha, Context& context) {
    return positive(draw_gamma(natural_parameter(alpha, context), context), alpha.dtype());
  });
  table.add("_sample_dirichlet(Tensor self, " GENERATOR ") -> Tensor", kFloatOnly, dirichlet);
  table.add("binomial(Tensor count, Tensor prob, " GENERATOR ") -> Tensor", kFloatOnly,
            [](Value count, Value chance, Context& context) {
              const Dims shape = broadcast_shapes(count.shape(), chance.shape());
              const auto wide = [&](Value x) { return broadcast(convert(x, DType::kF64), shape); };
              return convert(draw_binomial(wide(count), wide(chance), context), count.dtype());
            });
}

void add_masks(Table& table) {
  table.add("bernoulli(Tensor self, *, " GENERATOR ") -> Tensor",
            [](const Object& self, Context& context) { return bernoulli(self.tensor(), self, context); });
  table.add("bernoulli.p(Tensor self, float p, *, " GENERATOR ") -> Tensor", bernoulli);
  table.add("bernoulli.Tensor(Tensor self, Tensor p, *, " GENERATOR ") -> Tensor", bernoulli);
  table.add("bernoulli_.float(Tensor(a!) self, float p=0.5, *, " GENERATOR ") -> Tensor(a!)", bernoulli_in_place);
  table.add("bernoulli_.Tensor(Tensor(a!) self, Tensor p, *, " GENERATOR ") -> Tensor(a!)", bernoulli_in_place);
  table.add("native_dropout(Tensor input, float p, bool? train) -> (Tensor, Tensor)", native_dropout, kLikeFirst);
  table.add(
      "rrelu_with_noise(Tensor self, Tensor(b!) noise, Scalar lower=0.125, Scalar upper=0.33333333333333331, "
      "bool training=False, " GENERATOR ") -> Tensor",
      [](const TensorView& self, const TensorView& noise, PythonNumber lower, PythonNumber upper, bool training,
         Context& context) {
        const List results = rrelu(self, noise, lower, upper, training, context);
        if (training) noise.write(*results[1].get_if<Value>());
        return results[0];
      },
      kLikeFirst);
  table.add(
      "rrelu_with_noise_functional(Tensor self, Tensor noise, Scalar lower=0.125, Scalar upper=0.33333333333333331, "
      "bool training=False, " GENERATOR ") -> (Tensor, Tensor noise_out)",
      rrelu);
}

}  // namespace

void add_random(Table& table) {
  add_reals(table);
  add_integers(table);
  add_rejections(table);
  add_masks(table);
}

}  // namespace isograd::aten
