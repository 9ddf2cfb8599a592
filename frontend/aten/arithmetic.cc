// Pointwise arithmetic and math functions.
#include <cmath>

#include "frontend/aten/common.h"
#include "frontend/aten/invoke.h"

namespace isograd::aten {
namespace {

using enum Typing;

template <Op kOp>
Value unary(Value x) {
  return elementwise(kOp, {x});
}

template <Op kOp>
Value rounding(Value x) {
  return is_float(x.dtype()) ? elementwise(kOp, {x}) : x;
}

// a + factor * b.
Value add_multiple(Value a, Value b, PythonNumber factor) {
  require_factor(a, factor);
  return !is_one(factor) && is_float(a.dtype()) ? fma(b, factor, a) : a + scaled(b, factor);
}

Value sub(Value a, Value b, PythonNumber alpha) { return is_one(alpha) ? a - b : add_multiple(a, -b, alpha); }
Value rsub(Value a, Value b, PythonNumber alpha) { return sub(b, a, alpha); }
Value mul(Value a, Value b) { return a * b; }
Value div(Value a, Value b) { return a / b; }

void check_divisor(Value divisor, Context& context) {
  if (divisor.node().op == Op::kConstant && divisor.node().constant != 0) return;
  context.check(eq(divisor, 0), divisor, "integer division by {}");
}

// Takes whole multiples of the divisor off `rest`. Each step is exact, and takes 52 bits off the quotient.
Value take_multiples(Value rest, Value divisor, int steps) {
  for (int step = 0; step < steps; ++step) {
    rest = select(abs(rest) < divisor, rest, fma(-trunc(rest / divisor), divisor, rest));
  }
  return rest;
}

// The exact remainder that has the sign of `a`. Six steps serve every f32. An f64 quotient has up to 2,098 bits, more
// than a division can give, so a large one loses them in three stages of 700.
Value float_remainder(Value a, Value b) {
  const Value divisor = abs(convert(b, DType::kF64));
  const Value dividend = abs(convert(a, DType::kF64));
  Value rest = take_multiples(dividend, divisor, 1);
  rest = select_rare(~(abs(rest) < divisor), take_multiples(rest, divisor, 5), rest);
  if (a.dtype() == DType::kF64) {
    Value staged = dividend;
    for (const Value unit : {divisor * 0x1p700 * 0x1p700, divisor * 0x1p700, divisor}) {
      staged = take_multiples(staged, unit, 14);
    }
    rest = select_rare(~(abs(rest) < divisor), staged, rest);
  }
  return copysign(convert(select(rest < 0, rest + divisor, rest), a.dtype()), a);
}

Value fmod(Value a, Value b, Context& context) {
  if (is_float(a.dtype())) return float_remainder(a, b);
  if (a.count() > 0) check_divisor(b, context);
  return a % b;
}

Value rounds_down(Value rest, Value divisor) { return ne(rest, 0) & ne(rest < 0, divisor < 0); }

Value remainder(Value a, Value b, Context& context) {
  const Value rest = fmod(a, b, context);
  return select(rounds_down(rest, b), rest + b, rest);
}

Value floor_divide(Value a, Value b, Context& context) {
  const Value rest = fmod(a, b, context);
  const Value correction = convert(rounds_down(rest, b), a.dtype());
  if (!is_float(a.dtype())) return a / b - correction;
  const Value quotient = round((a - rest) / b - correction);
  return select(eq(b, 0), a / b, select(eq(quotient, 0), copysign(quotient, a / b), quotient));
}

Object div_rounded(const Object& a, const Object& b, const std::optional<std::string>& mode, Context& context) {
  if (!mode) return context.call("aten.div.Tensor", {a, b}, {});
  if (*mode == "floor") return context.call("aten.floor_divide.default", {a, b}, {});
  require(*mode == "trunc", "the rounding mode must be None, 'trunc' or 'floor', not '", *mode, "'");
  return context.call("aten.trunc.default", {context.call("prims.div.default", {a, b}, {})}, {});
}

// Integers truncate, and bools divide as floats.
Value prims_div(Value a, Value b, Context& context) {
  if (a.dtype() == DType::kBool) return convert(a, DType::kF32) / convert(b, DType::kF32);
  if (!is_float(a.dtype()) && a.count() > 0) check_divisor(b, context);
  return a / b;
}

Value pow_tensor(Value base, Value exponent) {
  if (is_float(base.dtype())) return pow(base, exponent);
  // By squaring. A negative exponent gives 0, unless the base is 1 or -1.
  Value result = constant_like(base, 1);
  Value square = base;
  for (int bit = 0; bit < 8 * byte_size(base.dtype()); ++bit) {
    result = select(ne((exponent >> bit) & 1, 0), result * square, result);
    square = square * square;
  }
  const Value of_unit = select(ne(exponent & 1, 0), base, 1);
  return select(exponent < 0, select(eq(abs(base), 1), of_unit, 0), result);
}

Value pow_scalar(const TensorView& self, PythonNumber exponent, Context& context) {
  if (self.dtype() == DType::kBool && exponent.dtype() == DType::kBool) return self.value() | (exponent.integer() == 0);
  Promotion promotion;
  promotion.add(self);
  promotion.add(exponent.dtype() == DType::kF64 ? Object(1.0) : Object(exponent.integer()));
  DType dtype = promotion.result().value_or(self.dtype());
  if (is_float(dtype) && !is_float(self.dtype())) dtype = default_float(context);
  Value square = self.value(compute_type(dtype));
  if (is_float(dtype)) return convert(power(square, exponent.real()), dtype);
  require(exponent.integer() >= 0, "an integer cannot be raised to a negative power");
  Value result = constant_like(square, 1);
  for (int64_t left = exponent.integer(); left > 0; left /= 2, square = square * square) {
    if (left % 2 == 1) result = result * square;
  }
  return result;
}

Value clamp_between(Value x, std::optional<Value> low, std::optional<Value> high) {
  require(low || high, "it needs a min or a max");
  if (low) x = maximum(x, *low);
  return high ? minimum(x, *high) : x;
}

Value larger(Value a, Value b) { return maximum(a, b); }
Value smaller(Value a, Value b) { return minimum(a, b); }

// It starts from the nearer end, so that weights of 0 and 1 are exact.
Value lerp(Value start, Value end, Value weight) {
  const Value near_start = abs(weight) < 0.5;
  return fma(select(near_start, weight, weight - 1), end - start, select(near_start, start, end));
}

Value logaddexp(Value a, Value b) {
  return select(eq(a, b) & eq(abs(a), kInfinity), a, maximum(a, b) + log1p(exp(-abs(a - b))));
}

Value xlogy(Value x, Value y) { return select(eq(x, 0) & ~is_nan(y), 0, x * log(y)); }

Value nan_to_num(const TensorView& self, std::optional<double> nan, std::optional<double> high,
                 std::optional<double> low) {
  if (!is_float(self.dtype())) return self.value();
  const double largest = largest_float(self.dtype());
  const Value x = widen(self.value());
  const Value finite =
      select(eq(x, kInfinity), high.value_or(largest), select(eq(x, -kInfinity), low.value_or(-largest), x));
  return convert(select(is_nan(x), nan.value_or(0), finite), self.dtype());
}

Value round_decimals(Value x, int64_t decimals) {
  const double digits = std::fabs(static_cast<double>(decimals));
  const Value unit = convert(pow(10, x.builder().constant(DType::kF64, digits)), x.dtype());
  return decimals < 0 ? round(x / unit) * unit : round(x * unit) / unit;
}

void add_binary(Table& table) {
  table.pointwise("add.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor", kArithmetic, add_multiple);
  table.pointwise("add.Scalar(Tensor self, Scalar other, Scalar alpha=1) -> Tensor", kArithmetic, add_multiple);
  table.pointwise("sub.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor", kNumeric, sub);
  table.pointwise("sub.Scalar(Tensor self, Scalar other, Scalar alpha=1) -> Tensor", kNumeric, sub);
  table.pointwise("rsub.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor", kNumeric, rsub);
  table.pointwise("rsub.Scalar(Tensor self, Scalar other, Scalar alpha=1) -> Tensor", kNumeric, rsub);
  table.pointwise("mul.Tensor(Tensor self, Tensor other) -> Tensor", kArithmetic, mul);
  table.pointwise("mul.Scalar(Tensor self, Scalar other) -> Tensor", kArithmetic, mul);
  table.pointwise("div.Tensor(Tensor self, Tensor other) -> Tensor", kFloat, div);
  table.pointwise("div.Scalar(Tensor self, Scalar other) -> Tensor", kFloat, div);
  table.pointwise("true_divide.Tensor(Tensor self, Tensor other) -> Tensor", kFloat, div);
  table.pointwise("div.Tensor_mode(Tensor self, Tensor other, *, str? rounding_mode) -> Tensor", kMove, div_rounded);
  table.pointwise("div.Scalar_mode(Tensor self, Scalar other, *, str? rounding_mode) -> Tensor", kMove, div_rounded);
  table.pointwise("prims::div(Tensor self, Tensor other) -> Tensor", kArithmetic, prims_div);
  table.pointwise("floor_divide(Tensor self, Tensor other) -> Tensor", kNumeric, floor_divide);
  table.pointwise("fmod.Tensor(Tensor self, Tensor other) -> Tensor", kNumeric, fmod);
  table.pointwise("fmod.Scalar(Tensor self, Scalar other) -> Tensor", kNumeric, fmod);
  table.pointwise("remainder.Tensor(Tensor self, Tensor other) -> Tensor", kNumeric, remainder);
  table.pointwise("remainder.Scalar(Tensor self, Scalar other) -> Tensor", kNumeric, remainder);
  table.pointwise("remainder.Scalar_Tensor(Scalar self, Tensor other) -> Tensor", kNumeric, remainder);
  table.pointwise("pow.Tensor_Tensor(Tensor self, Tensor exponent) -> Tensor", kNumeric, pow_tensor);
  table.pointwise("pow.Tensor_Scalar(Tensor self, Scalar exponent) -> Tensor", kMove, pow_scalar);
  table.pointwise("pow.Scalar(Scalar self, Tensor exponent) -> Tensor", kNumeric, pow_tensor);
  table.pointwise("maximum(Tensor self, Tensor other) -> Tensor", kArithmetic, larger);
  table.pointwise("minimum(Tensor self, Tensor other) -> Tensor", kArithmetic, smaller);
  table.pointwise("fmax(Tensor self, Tensor other) -> Tensor", kArithmetic,
                  [](Value a, Value b) { return select(is_nan(a), b, select(is_nan(b), a, maximum(a, b))); });
  table.pointwise("fmin(Tensor self, Tensor other) -> Tensor", kArithmetic,
                  [](Value a, Value b) { return select(is_nan(a), b, select(is_nan(b), a, minimum(a, b))); });
  table.pointwise("clamp_min(Tensor self, Scalar min) -> Tensor", kArithmetic, larger);
  table.pointwise("clamp_min.Tensor(Tensor self, Tensor min) -> Tensor", kArithmetic, larger);
  table.pointwise("clamp_max(Tensor self, Scalar max) -> Tensor", kArithmetic, smaller);
  table.pointwise("clamp_max.Tensor(Tensor self, Tensor max) -> Tensor", kArithmetic, smaller);
  table.pointwise("copysign.Tensor(Tensor self, Tensor other) -> Tensor", kFloat, copysign);
  table.pointwise("copysign.Scalar(Tensor self, Scalar other) -> Tensor", kFloat, copysign);
  table.pointwise("logaddexp(Tensor self, Tensor other) -> Tensor", kFloatOnly, logaddexp);
  table.pointwise("hypot(Tensor self, Tensor other) -> Tensor", kFloatOnly,
                  [](Value a, Value b) { return hypot(a, b); });
  table.pointwise("xlogy.Tensor(Tensor self, Tensor other) -> Tensor", kFloat, xlogy);
  table.pointwise("xlogy.Scalar_Other(Tensor self, Scalar other) -> Tensor", kFloat, xlogy);
  table.pointwise("xlogy.Scalar_Self(Scalar self, Tensor other) -> Tensor", kFloat, xlogy);
}

void add_ternary(Table& table) {
  table.pointwise("clamp(Tensor self, Scalar? min=None, Scalar? max=None) -> Tensor", kNumeric, clamp_between);
  table.pointwise("clamp.Tensor(Tensor self, Tensor? min=None, Tensor? max=None) -> Tensor", kNumeric, clamp_between);
  table.pointwise("lerp.Tensor(Tensor self, Tensor end, Tensor weight) -> Tensor", kFloatOnly, lerp);
  table.pointwise("lerp.Scalar(Tensor self, Tensor end, Scalar weight) -> Tensor", kFloatOnly, lerp);
  table.pointwise("addcmul(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1) -> Tensor", kNumeric,
                  [](Value x, Value a, Value b, PythonNumber value) { return x + scaled(a, value) * b; });
  table.pointwise("addcdiv(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1) -> Tensor", kFloatOnly,
                  [](Value x, Value a, Value b, PythonNumber value) { return x + scaled(a, value) / b; });
  table.pointwise("prims::fma(Tensor a, Tensor b, Tensor c) -> Tensor", kArithmetic,
                  [](Value a, Value b, Value c) { return is_float(a.dtype()) ? fma(a, b, c) : a * b + c; });
}

void add_unary(Table& table) {
  table.pointwise("neg(Tensor self) -> Tensor", kNumeric, unary<Op::kNeg>);
  table.pointwise("abs(Tensor self) -> Tensor", kNumeric, unary<Op::kAbs>);
  table.pointwise("sign(Tensor self) -> Tensor", kArithmetic, [](Value x) { return sign(x); });
  table.pointwise("sgn(Tensor self) -> Tensor", kArithmetic, [](Value x) { return sign(x); });
  table.pointwise("floor(Tensor self) -> Tensor", kNumeric, rounding<Op::kFloor>);
  table.pointwise("ceil(Tensor self) -> Tensor", kNumeric, rounding<Op::kCeil>);
  table.pointwise("trunc(Tensor self) -> Tensor", kNumeric, rounding<Op::kTrunc>);
  table.pointwise("round(Tensor self) -> Tensor", kNumeric, rounding<Op::kRound>);
  table.pointwise("round.decimals(Tensor self, *, int decimals) -> Tensor", kFloatOnly, round_decimals);
  table.pointwise("frac(Tensor self) -> Tensor", kFloatOnly, [](Value x) { return x - trunc(x); });
  table.pointwise("square(Tensor self) -> Tensor", kMove, [](const TensorView& self, Context& context) {
    return pow_scalar(self, PythonNumber(int64_t{2}), context);
  });
  table.pointwise("reciprocal(Tensor self) -> Tensor", kFloat, [](Value x) { return 1 / x; });
  table.pointwise("sqrt(Tensor self) -> Tensor", kFloat, unary<Op::kSqrt>);
  table.pointwise("rsqrt(Tensor self) -> Tensor", kFloat, [](Value x) { return 1 / sqrt(x); });
  table.pointwise("exp(Tensor self) -> Tensor", kFloat, unary<Op::kExp>);
  table.pointwise("exp2(Tensor self) -> Tensor", kFloat, unary<Op::kExp2>);
  table.pointwise("expm1(Tensor self) -> Tensor", kFloat, unary<Op::kExpm1>);
  table.pointwise("log(Tensor self) -> Tensor", kFloat, unary<Op::kLog>);
  table.pointwise("log2(Tensor self) -> Tensor", kFloat, unary<Op::kLog2>);
  table.pointwise("log1p(Tensor self) -> Tensor", kFloat, unary<Op::kLog1p>);
  table.pointwise("sin(Tensor self) -> Tensor", kFloat, unary<Op::kSin>);
  table.pointwise("cos(Tensor self) -> Tensor", kFloat, unary<Op::kCos>);
  table.pointwise("tan(Tensor self) -> Tensor", kFloat, unary<Op::kTan>);
  table.pointwise("tanh(Tensor self) -> Tensor", kFloat, unary<Op::kTanh>);
  table.pointwise("erf(Tensor self) -> Tensor", kFloat, unary<Op::kErf>);
  table.pointwise("erfc(Tensor self) -> Tensor", kFloat, unary<Op::kErfc>);
  table.pointwise("nan_to_num(Tensor self, float? nan=None, float? posinf=None, float? neginf=None) -> Tensor", kMove,
                  nan_to_num);
}

}  // namespace

void add_arithmetic(Table& table) {
  add_binary(table);
  add_ternary(table);
  add_unary(table);
}

}  // namespace isograd::aten
