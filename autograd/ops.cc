#include "autograd/ops.h"

#include "autograd/tape/operator.h"

namespace isograd::autograd {
namespace {

void append(Call& call, const Operand& operand) {
  std::visit([&](const auto& value) { call.add(value); }, operand.value);
}

template <Literal kTarget, typename... Operands>
Tensor on_operands(const Operands&... operands) {
  Call call;
  call.reserve();
  (append(call, operands), ...);
  return operator_named<kTarget>().one(std::move(call));
}

bool is_number(const Operand& operand) { return std::holds_alternative<Scalar>(operand.value); }

Shape dims_or_all(const Tensor& x, const Ints& dims) {
  Shape all = dims.values;
  for (int64_t dim = 0; dims.values.empty() && dim < x.rank(); ++dim) all.push_back(dim);
  return all;
}

Picked picked(const Tensors& results) { return {results[0], results[1]}; }

}  // namespace

Tensor arange(int64_t end, DType dtype) { return call<"aten.arange.default">(end, dtype); }
Tensor rand(const Shape& shape, DType dtype) { return call<"aten.rand.default">(shape, dtype); }
Tensor randn(const Shape& shape, DType dtype) { return call<"aten.randn.default">(shape, dtype); }
Tensor randint(int64_t low, int64_t high, const Shape& shape) {
  return call<"aten.randint.low">(low, high, shape, DType::kI64);
}
Tensor zeros_like(const Tensor& x) { return call<"aten.zeros_like.default">(x); }
Tensor ones_like(const Tensor& x) { return call<"aten.ones_like.default">(x); }

Tensor operator+(const Operand& a, const Operand& b) { return on_operands<"aten.add.Tensor">(a, b); }
Tensor operator-(const Operand& a, const Operand& b) { return on_operands<"aten.sub.Tensor">(a, b); }
Tensor operator*(const Operand& a, const Operand& b) { return on_operands<"aten.mul.Tensor">(a, b); }
Tensor operator/(const Operand& a, const Operand& b) { return on_operands<"aten.div.Tensor">(a, b); }
Tensor maximum(const Operand& a, const Operand& b) { return on_operands<"aten.maximum.default">(a, b); }
Tensor minimum(const Operand& a, const Operand& b) { return on_operands<"aten.minimum.default">(a, b); }
Tensor xlogy(const Operand& a, const Operand& b) { return on_operands<"aten.xlogy.Tensor">(a, b); }

Tensor pow(const Operand& base, const Operand& exponent) {
  if (is_number(exponent)) return on_operands<"aten.pow.Tensor_Scalar">(base, exponent);
  return is_number(base) ? on_operands<"aten.pow.Scalar">(base, exponent)
                         : on_operands<"aten.pow.Tensor_Tensor">(base, exponent);
}

Tensor lerp(const Tensor& start, const Tensor& end, Scalar weight) {
  return call<"aten.lerp.Scalar">(start, end, weight);
}
Tensor clamp(const Tensor& x, std::optional<Scalar> low, std::optional<Scalar> high) {
  return call<"aten.clamp.default">(x, low, high);
}
Tensor where(const Tensor& condition, const Operand& a, const Operand& b) {
  return on_operands<"aten.where.self">(condition, a, b);
}
Tensor masked_fill(const Tensor& x, const Tensor& mask, Scalar value) {
  return call<"aten.masked_fill.Scalar">(x, mask, value);
}
Tensor operator-(const Tensor& x) { return call<"aten.neg.default">(x); }
Tensor abs(const Tensor& x) { return call<"aten.abs.default">(x); }
Tensor sign(const Tensor& x) { return call<"aten.sign.default">(x); }
Tensor floor(const Tensor& x) { return call<"aten.floor.default">(x); }
Tensor ceil(const Tensor& x) { return call<"aten.ceil.default">(x); }
Tensor round(const Tensor& x) { return call<"aten.round.default">(x); }
Tensor reciprocal(const Tensor& x) { return call<"aten.reciprocal.default">(x); }
Tensor sqrt(const Tensor& x) { return call<"aten.sqrt.default">(x); }
Tensor rsqrt(const Tensor& x) { return call<"aten.rsqrt.default">(x); }
Tensor exp(const Tensor& x) { return call<"aten.exp.default">(x); }
Tensor exp2(const Tensor& x) { return call<"aten.exp2.default">(x); }
Tensor expm1(const Tensor& x) { return call<"aten.expm1.default">(x); }
Tensor log(const Tensor& x) { return call<"aten.log.default">(x); }
Tensor log2(const Tensor& x) { return call<"aten.log2.default">(x); }
Tensor log10(const Tensor& x) { return call<"aten.log10.default">(x); }
Tensor log1p(const Tensor& x) { return call<"aten.log1p.default">(x); }
Tensor sin(const Tensor& x) { return call<"aten.sin.default">(x); }
Tensor cos(const Tensor& x) { return call<"aten.cos.default">(x); }
Tensor tan(const Tensor& x) { return call<"aten.tan.default">(x); }
Tensor asin(const Tensor& x) { return call<"aten.asin.default">(x); }
Tensor acos(const Tensor& x) { return call<"aten.acos.default">(x); }
Tensor atan(const Tensor& x) { return call<"aten.atan.default">(x); }
Tensor sinh(const Tensor& x) { return call<"aten.sinh.default">(x); }
Tensor cosh(const Tensor& x) { return call<"aten.cosh.default">(x); }
Tensor tanh(const Tensor& x) { return call<"aten.tanh.default">(x); }
Tensor erf(const Tensor& x) { return call<"aten.erf.default">(x); }

Tensor eq(const Operand& a, const Operand& b) { return on_operands<"aten.eq.Tensor">(a, b); }
Tensor ne(const Operand& a, const Operand& b) { return on_operands<"aten.ne.Tensor">(a, b); }
Tensor operator<(const Operand& a, const Operand& b) { return on_operands<"aten.lt.Tensor">(a, b); }
Tensor operator<=(const Operand& a, const Operand& b) { return on_operands<"aten.le.Tensor">(a, b); }
Tensor operator>(const Operand& a, const Operand& b) { return on_operands<"aten.gt.Tensor">(a, b); }
Tensor operator>=(const Operand& a, const Operand& b) { return on_operands<"aten.ge.Tensor">(a, b); }
Tensor isnan(const Tensor& x) { return call<"aten.isnan.default">(x); }
Tensor isfinite(const Tensor& x) { return call<"aten.isfinite.default">(x); }
Tensor logical_not(const Tensor& x) { return call<"aten.logical_not.default">(x); }
Tensor logical_and(const Tensor& a, const Tensor& b) { return call<"aten.logical_and.default">(a, b); }
Tensor logical_or(const Tensor& a, const Tensor& b) { return call<"aten.logical_or.default">(a, b); }

Tensor sum(const Tensor& x, const Ints& dims, bool keepdim) {
  if (dims.values.empty() && !keepdim) return call<"aten.sum.default">(x);
  return call<"aten.sum.dim_IntList">(x, dims_or_all(x, dims), keepdim);
}

Tensor mean(const Tensor& x, const Ints& dims, bool keepdim) {
  if (dims.values.empty() && !keepdim) return call<"aten.mean.default">(x);
  return call<"aten.mean.dim">(x, dims_or_all(x, dims), keepdim);
}

Tensor amax(const Tensor& x, const Ints& dims, bool keepdim) {
  return call<"aten.amax.default">(x, dims_or_all(x, dims), keepdim);
}
Tensor amin(const Tensor& x, const Ints& dims, bool keepdim) {
  return call<"aten.amin.default">(x, dims_or_all(x, dims), keepdim);
}
Tensor logsumexp(const Tensor& x, const Ints& dims, bool keepdim) {
  return call<"aten.logsumexp.default">(x, dims_or_all(x, dims), keepdim);
}
Tensor var(const Tensor& x, const Ints& dims, bool keepdim, double correction) {
  return call<"aten.var.correction">(x, dims_or_all(x, dims), correction, keepdim);
}
Tensor stddev(const Tensor& x, const Ints& dims, bool keepdim, double correction) {
  return call<"aten.std.correction">(x, dims_or_all(x, dims), correction, keepdim);
}
Tensor vector_norm(const Tensor& x, double order, const Ints& dims, bool keepdim) {
  return call<"aten.linalg_vector_norm.default">(x, order, dims_or_all(x, dims), keepdim);
}
Tensor prod(const Tensor& x) { return call<"aten.prod.default">(x); }
Tensor cumsum(const Tensor& x, int64_t dim) { return call<"aten.cumsum.default">(x, dim); }
Tensor argmax(const Tensor& x, int64_t dim, bool keepdim) { return call<"aten.argmax.default">(x, dim, keepdim); }
Tensor argmin(const Tensor& x, int64_t dim, bool keepdim) { return call<"aten.argmin.default">(x, dim, keepdim); }

Picked max(const Tensor& x, int64_t dim, bool keepdim) { return picked(call_all<"aten.max.dim">(x, dim, keepdim)); }
Picked min(const Tensor& x, int64_t dim, bool keepdim) { return picked(call_all<"aten.min.dim">(x, dim, keepdim)); }
Picked sort(const Tensor& x, int64_t dim, bool descending) {
  return picked(call_all<"aten.sort.default">(x, dim, descending));
}
Picked topk(const Tensor& x, int64_t k, int64_t dim, bool largest) {
  return picked(call_all<"aten.topk.default">(x, k, dim, largest));
}

Tensor matmul(const Tensor& a, const Tensor& b) {
  return a.rank() == 2 && b.rank() == 2 ? call<"aten.mm.default">(a, b) : call<"aten.matmul.default">(a, b);
}

Tensor cat(const Tensors& parts, int64_t dim) { return call<"aten.cat.default">(parts, dim); }
Tensor stack(const Tensors& parts, int64_t dim) { return call<"aten.stack.default">(parts, dim); }
Tensors chunk(const Tensor& x, int64_t count, int64_t dim) { return call_all<"aten.chunk.default">(x, count, dim); }
Tensor repeat(const Tensor& x, const Shape& repeats) { return call<"aten.repeat.default">(x, repeats); }
Tensor flip(const Tensor& x, const Ints& dims) { return call<"aten.flip.default">(x, dims.values); }
Tensor roll(const Tensor& x, const Ints& shifts, const Ints& dims) {
  return call<"aten.roll.default">(x, shifts.values, dims.values);
}
Tensor tril(const Tensor& x, int64_t diagonal) { return call<"aten.tril.default">(x, diagonal); }
Tensor triu(const Tensor& x, int64_t diagonal) { return call<"aten.triu.default">(x, diagonal); }

Tensor index(const Tensor& x, const Tensors& indices) { return call<"aten.index.Tensor">(x, indices); }
Tensor index_put(const Tensor& x, const Tensors& indices, const Tensor& values, bool accumulate) {
  return call<"aten.index_put.default">(x, indices, values, accumulate);
}
Tensor index_select(const Tensor& x, int64_t dim, const Tensor& indices) {
  return call<"aten.index_select.default">(x, dim, indices);
}
Tensor gather(const Tensor& x, int64_t dim, const Tensor& indices) {
  return call<"aten.gather.default">(x, dim, indices);
}
Tensor scatter(const Tensor& x, int64_t dim, const Tensor& indices, const Tensor& source) {
  return call<"aten.scatter.src">(x, dim, indices, source);
}
Tensor scatter_add(const Tensor& x, int64_t dim, const Tensor& indices, const Tensor& source) {
  return call<"aten.scatter_add.default">(x, dim, indices, source);
}

}  // namespace isograd::autograd
