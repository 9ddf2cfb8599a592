#include "ir/builder.h"

#include <algorithm>

#include "base/error.h"
#include "ir/math/scalar.h"
#include "ir/verify.h"

namespace isograd {
namespace {

void require_axis(int64_t axis, int rank) {
  require(axis >= 0 && axis < rank, "axis ", axis, " is out of range for rank ", rank);
}

Node node_like(Op op, Value first, Dims shape) {
  return {.op = op, .dtype = first.dtype(), .shape = std::move(shape), .operands = {first.id()}};
}

Value cast(Op op, Value x, DType to) {
  Node node = node_like(op, x, x.shape());
  node.dtype = to;
  return x.builder().add(std::move(node));
}

Value along_axis(Op op, Op combiner, Value x, int axis) {
  require_axis(axis, x.rank());
  Node node = node_like(op, x, x.shape());
  if (op == Op::kReduce) node.shape.erase(node.shape.begin() + axis);
  node.axis = axis;
  node.combiner = combiner;
  return x.builder().add(std::move(node));
}

}  // namespace

void Builder::begin_source(Source source) {
  source_ = static_cast<SourceId>(graph_.sources.size());
  graph_.sources.push_back(std::move(source));
}

void Builder::attribute(Value value) {
  SourceIds& sources = graph_.nodes[value.id()].sources;
  if (source_ >= 0 && (sources.empty() || sources.back() != source_)) sources.push_back(source_);
}

Value Builder::add(Node node) {
  verify_node(graph_, node, graph_.size());
  graph_.nodes.push_back(std::move(node));
  const Value value(this, graph_.size() - 1);
  attribute(value);
  return value;
}

Value Builder::input(std::string name, DType dtype, const Dims& shape) {
  graph_.inputs.push_back({std::move(name), dtype, shape});
  return add({.op = Op::kInput, .dtype = dtype, .shape = shape, .index = static_cast<int>(graph_.inputs.size()) - 1});
}

Value Builder::constant_bits(DType dtype, Bits bits, const Dims& shape) {
  return add({.op = Op::kConstant, .dtype = dtype, .shape = shape, .constant = bits});
}

Value Builder::constant(DType dtype, double value, const Dims& shape) {
  return constant_bits(dtype, from_double(dtype, value), shape);
}

Value Builder::integer_constant(DType dtype, int64_t value, const Dims& shape) {
  return constant_bits(dtype, from_int(dtype, value), shape);
}

Value Builder::iota(const Dims& shape, int axis) {
  require_axis(axis, rank_of(shape));
  Layout window{shape, Dims(shape.size())};
  window.strides[axis] = 1;
  return view(add({.op = Op::kIota, .dtype = DType::kI64, .shape = {shape[axis]}}), window);
}

int Builder::output(std::string name, Value value) {
  graph_.outputs.push_back({std::move(name), value.id()});
  return static_cast<int>(graph_.outputs.size()) - 1;
}

void Builder::write(int input, Layout window, Value value) {
  graph_.writes.push_back({input, std::move(window), value.id()});
}

void Builder::check(Value failed, Value witness, std::string message, bool is_index, std::optional<Place> place) {
  const Value marked = select(failed, maximum(convert(witness, DType::kI64), Check::kPassed + 1), Check::kPassed);
  const Value verdict = reduce(Op::kMax, marked, identity_permutation(marked.rank()));
  graph_.checks.push_back({verdict.id(), std::move(message), is_index, std::move(place)});
}

Value Operand::to_value(Builder& builder, DType dtype, const Dims& shape) const {
  if (kind_ == Kind::kValue) return broadcast(value_, shape);
  if (kind_ == Kind::kUntyped) return broadcast(convert(value_, dtype), shape);
  return kind_ == Kind::kReal ? builder.constant(dtype, real_, shape) : builder.constant(dtype, integer_, shape);
}

Value elementwise(Op op, const std::vector<Operand>& operands) {
  const Value* typed = nullptr;
  Dims shape;
  for (size_t i = 0; i < operands.size(); ++i) {
    const Value* value = operands[i].value();
    if (value == nullptr) continue;
    shape = broadcast_shapes(shape, value->node().shape);
    if (i > 0 || info(op).rule != TypeRule::kSelect) typed = value;
  }
  if (typed == nullptr) fail(op, " needs an operand that has a type");
  Builder& builder = typed->builder();
  const DType dtype = typed->dtype();
  Node node{.op = op, .dtype = info(op).rule == TypeRule::kCompare ? DType::kBool : dtype, .shape = shape};
  for (const Operand& operand : operands) node.operands.push_back(operand.to_value(builder, dtype, shape).id());
  return builder.add(std::move(node));
}

Value convert(Value x, DType to) {
  if (x.dtype() == to) return x;
  return cast(Op::kConvert, is_direct_conversion(x.dtype(), to) ? x : cast(Op::kConvert, x, DType::kF32), to);
}

Value bitcast(Value x, DType to) { return x.dtype() == to ? x : cast(Op::kBitcast, x, to); }

Value stored(Value x) { return elementwise(Op::kCopy, {x}); }

Value view(Value x, const Layout& window) {
  Node node = node_like(Op::kView, x, window.shape);
  node.window = window;
  verify_node(x.builder().graph(), node, x.id() + 1);
  // A small window can compose through any number of views, which would take quadratic time over a long chain.
  constexpr int kMostCompositions = 8;
  for (int composed = 0;; ++composed) {
    if (node.shape == x.node().shape && node.window.offset == 0 && node.window.is_contiguous()) return x;
    const bool may_compose = x.node().op == Op::kView && composed < kMostCompositions;
    const std::optional<Layout> both = may_compose ? compose(node.window, x.node().window) : std::nullopt;
    if (!both) return x.builder().add(std::move(node));
    node.window = *both;
    node.operands[0] = x.node().operands[0];
    x = Value(&x.builder(), node.operands[0]);
  }
}

Value reshape(Value x, const Dims& shape) {
  if (element_count(shape) != x.count()) fail("cannot reshape ", to_string(x.shape()), " to ", to_string(shape));
  return view(x, Layout::row_major(shape));
}

Value permute(Value x, const Dims& order) {
  if (!std::ranges::is_permutation(order, identity_permutation(x.rank()))) {
    fail(to_string(order), " is no permutation of ", x.rank(), " axes");
  }
  return view(x, permuted(Layout::row_major(x.shape()), order));
}

Value broadcast(Value x, const Dims& shape) {
  if (x.node().shape == shape) return x;
  const Layout from = Layout::row_major(x.shape());
  if (broadcast_shapes(from.shape, shape) != shape) {
    fail("cannot broadcast ", to_string(from.shape), " to ", to_string(shape));
  }
  Layout window{shape, Dims(shape.size())};
  for (int axis = 0; axis < from.rank(); ++axis) {
    if (from.shape[axis] != 1) window.strides[window.rank() - from.rank() + axis] = from.strides[axis];
  }
  return view(x, window);
}

Value slice(Value x, int axis, int64_t start, int64_t count, int64_t step) {
  require_axis(axis, x.rank());
  const auto [low, high] = Layout{{count}, {step}, start}.span();
  require(low >= 0 && high <= x.size(axis), "a slice reaches outside an axis of size ", x.size(axis));
  Layout window = Layout::row_major(x.shape());
  window.offset = count > 0 ? start * window.strides[axis] : 0;
  window.shape[axis] = count;
  if (count > 1) window.strides[axis] *= step;
  return view(x, window);
}

Value unsqueeze(Value x, int axis) {
  require_axis(axis, x.rank() + 1);
  Dims shape = x.shape();
  shape.insert(shape.begin() + axis, 1);
  return reshape(x, shape);
}

Value update(Value base, const Layout& window, Value x) {
  Node node = node_like(Op::kUpdate, base, base.shape());
  node.operands.push_back(broadcast(x, window.shape).id());
  node.window = window;
  return base.builder().add(std::move(node));
}

Value pad(Value x, const Dims& before, const Dims& after, Operand fill) {
  require(rank_of(before) == x.rank() && rank_of(after) == x.rank(), "padding needs two amounts for each axis");
  Dims shape = x.shape();
  for (int axis = 0; axis < rank_of(shape); ++axis) {
    const int64_t start = checked_mul(std::min<int64_t>(before[axis], 0), -1);
    const int64_t kept = checked_add(shape[axis] - start, std::min<int64_t>(after[axis], 0));
    shape[axis] = checked_add(shape[axis], checked_add(before[axis], after[axis]));
    x = slice(x, axis, start, std::max<int64_t>(kept, 0));
  }
  if (shape == x.shape()) return x;
  const Value filled = fill.to_value(x.builder(), x.dtype(), shape);
  if (x.count() == 0) return filled;
  Layout window{x.shape(), row_major_strides(shape)};
  for (int axis = 0; axis < x.rank(); ++axis)
    window.offset += std::max<int64_t>(before[axis], 0) * window.strides[axis];
  return update(filled, window, x);
}

Value concatenate(const std::vector<Value>& parts, int axis) {
  require(!parts.empty(), "there is nothing to concatenate");
  Node node = node_like(Op::kConcatenate, parts[0], parts[0].shape());
  node.axis = axis;
  require_axis(axis, parts[0].rank());
  for (size_t i = 1; i < parts.size(); ++i) {
    require_axis(axis, parts[i].rank());
    node.operands.push_back(parts[i].id());
    node.shape[axis] = checked_add(node.shape[axis], parts[i].size(axis));
  }
  return parts[0].builder().add(std::move(node));
}

Value gather(Value x, Value index, int axis) {
  Node node = node_like(Op::kGather, x, index.shape());
  node.operands.push_back(index.id());
  node.axis = axis;
  return x.builder().add(std::move(node));
}

Value scatter(Op combiner, Value base, Value index, Value x, int axis) {
  Node node = node_like(Op::kScatter, base, base.shape());
  node.operands = {base.id(), index.id(), broadcast(x, index.shape()).id()};
  node.axis = axis;
  node.combiner = combiner;
  return base.builder().add(std::move(node));
}

Value reduce(Op combiner, Value x, const Dims& axes, bool keep_axes) {
  std::vector<bool> is_reduced(x.rank());
  for (const int64_t axis : axes) {
    require_axis(axis, x.rank());
    require(!is_reduced[axis], "axis ", axis, " appears twice");
    is_reduced[axis] = true;
  }
  Dims result_shape;
  Dims merged;
  std::vector<int> runs;  // The axes of `merged` that are runs of reduced axes.
  for (int axis = 0; axis < x.rank(); ++axis) {
    const int64_t size = x.size(axis);
    if (!is_reduced[axis] || keep_axes) result_shape.push_back(is_reduced[axis] ? 1 : size);
    if (size == 1) continue;
    if (is_reduced[axis] && !runs.empty() && runs.back() == rank_of(merged) - 1) {
      merged.back() *= size;
      continue;
    }
    if (is_reduced[axis]) runs.push_back(rank_of(merged));
    merged.push_back(size);
  }
  if (runs.empty()) {
    // One term is still reduced, so that no sum is -0 and a NaN is canonical.
    runs.push_back(rank_of(merged));
    merged.push_back(1);
  }
  x = reshape(x, merged);
  for (; !runs.empty(); runs.pop_back()) x = along_axis(Op::kReduce, combiner, x, runs.back());
  return reshape(x, result_shape);
}

Value scan(Op combiner, Value x, int axis) { return along_axis(Op::kScan, combiner, x, axis); }

Value hadamard(Value x) { return along_axis(Op::kHadamard, Op::kCopy, x, x.rank() - 1); }

Value dot(Value a, Value b, int contracted, DType total) {
  const Dims shape = broadcast_shapes(a.shape(), b.shape());
  const int kept = rank_of(shape) - contracted;
  require_axis(kept, rank_of(shape) + 1);
  Node node = node_like(Op::kDot, broadcast(a, shape), Dims(shape.begin(), shape.begin() + kept));
  node.operands.push_back(broadcast(b, shape).id());
  node.axis = kept;
  if (!is_float(a.dtype())) node.dtype = total;
  return a.builder().add(std::move(node));
}

Value matmul(Value a, Value b) {
  if (a.rank() < 2 || b.rank() < 2 || a.size(a.rank() - 1) != b.size(b.rank() - 2) || a.dtype() != b.dtype()) {
    fail("cannot multiply ", type_name(a.dtype(), a.shape()), " by ", type_name(b.dtype(), b.shape()));
  }
  Dims order = identity_permutation(b.rank());
  std::swap(order[b.rank() - 1], order[b.rank() - 2]);
  const Value rows = unsqueeze(a, a.rank() - 1);
  const Value columns = unsqueeze(permute(b, order), b.rank() - 2);
  if (is_float(a.dtype())) return dot(rows, columns, 1);
  if (is_integer(a.dtype()) && byte_size(a.dtype()) <= 2) {
    const Value second = a.dtype() == DType::kU8 ? convert(columns, DType::kI8) : columns;
    const Value first = convert(rows, second.dtype());
    return convert(dot(first, second, 1, DType::kI32), a.dtype());
  }
  const Value terms = rows * columns;
  return reduce(Op::kAdd, terms, {terms.rank() - 1});
}

Value sort_key(Value x, bool descending) {
  if (is_float(x.dtype())) {
    const bool is_wide = x.dtype() == DType::kF64;
    // Adding +0 turns -0 into +0 and every NaN into the positive one, whose bits are above infinity's.
    const Value bits =
        bitcast(convert(x, is_wide ? DType::kF64 : DType::kF32) + 0.0, is_wide ? DType::kI64 : DType::kI32);
    x = bits ^ shift_right_logical(bits >> (is_wide ? 63 : 31), 1);
  }
  const Value key = convert(x, DType::kI64);
  return descending ? ~key : key;
}

Value argsort(Value x, int axis, bool descending) {
  if (!is_float(x.dtype()) || x.dtype() == DType::kF64)
    return along_axis(Op::kArgsort, Op::kCopy, sort_key(x, descending), axis);
  // The longer exponent of an f64 gives a radix sort more even buckets. Without the digits that f32 lacks, a key fits
  // in one word with its index.
  constexpr int kExtraDigits = 29;
  return along_axis(Op::kArgsort, Op::kCopy, sort_key(convert(x, DType::kF64), descending) >> kExtraDigits, axis);
}

}  // namespace isograd
