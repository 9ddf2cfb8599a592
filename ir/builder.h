// Builds primitive graphs from formulas. Every function checks its types, and throws an Error if they are wrong.
#pragma once

#include <concepts>
#include <string>
#include <vector>

#include "ir/graph.h"

namespace isograd {

class Builder;

// A cheap handle on a node.
class Value {
 public:
  Value() = default;
  Value(Builder* builder, NodeId id) : builder_(builder), id_(id) {}

  [[nodiscard]] Builder& builder() const { return *builder_; }
  [[nodiscard]] NodeId id() const { return id_; }
  // Adding a node invalidates the reference.
  [[nodiscard]] const Node& node() const;
  [[nodiscard]] DType dtype() const { return node().dtype; }
  [[nodiscard]] Dims shape() const { return node().shape; }
  [[nodiscard]] int rank() const { return rank_of(node().shape); }
  [[nodiscard]] int64_t size(int axis) const { return node().shape.at(axis); }
  [[nodiscard]] int64_t count() const { return node().count(); }

 private:
  Builder* builder_ = nullptr;
  NodeId id_ = -1;
};

class Builder {
 public:
  Builder() = default;
  // Goes on from an unfinished graph.
  explicit Builder(Graph graph) : graph_(std::move(graph)) {}
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  // The nodes added from now on come from this captured node.
  void begin_source(Source source);
  // Records that the current source has this value, where it may have added no node of its own.
  void attribute(Value value);

  Value add(Node node);
  Value input(std::string name, DType dtype, const Dims& shape);
  Value constant_bits(DType dtype, Bits bits, const Dims& shape = {});
  Value constant(DType dtype, double value, const Dims& shape = {});
  template <std::integral Int>
  Value constant(DType dtype, Int value, const Dims& shape = {}) {
    return integer_constant(dtype, static_cast<int64_t>(value), shape);
  }
  // i64: each element's index along `axis`.
  Value iota(const Dims& shape, int axis);

  // Returns the output's number.
  int output(std::string name, Value value);
  void write(int input, Layout window, Value value);
  // The run fails if `failed` holds anywhere. The largest `witness` there, an integer, fills the message's "{}".
  void check(Value failed, Value witness, std::string message, bool is_index = false, std::optional<Place> place = {});

  // Nothing may refer to these nodes any more.
  void drop_nodes_from(NodeId first) { graph_.nodes.resize(first); }

  [[nodiscard]] const Graph& graph() const { return graph_; }
  Graph finish() { return std::move(graph_); }

 private:
  Value integer_constant(DType dtype, int64_t value, const Dims& shape);

  Graph graph_;
  SourceId source_ = -1;
};

inline const Node& Value::node() const { return builder_->graph()[id_]; }

// A value, or a number that takes the type of the values beside it.
class Operand {
 public:
  // NOLINTBEGIN(google-explicit-constructor): formulas mix values and numbers.
  Operand(Value value) : kind_(Kind::kValue), value_(value) {}
  Operand(double number) : kind_(Kind::kReal), real_(number) {}
  template <std::integral Int>
  Operand(Int number) : kind_(Kind::kInteger), integer_(static_cast<int64_t>(number)) {}
  // NOLINTEND(google-explicit-constructor)
  // A 0-d value that stands for a number, and so takes the type of the values beside it too.
  static Operand untyped(Value number) {
    Operand operand(number);
    operand.kind_ = Kind::kUntyped;
    return operand;
  }

  [[nodiscard]] const Value* value() const { return kind_ == Kind::kValue ? &value_ : nullptr; }
  [[nodiscard]] Value to_value(Builder& builder, DType dtype, const Dims& shape) const;

 private:
  enum class Kind : uint8_t { kValue, kUntyped, kReal, kInteger };
  Kind kind_;
  Value value_;
  double real_ = 0;
  int64_t integer_ = 0;
};

// Any elementwise op but a cast. Shapes broadcast; types must agree already.
Value elementwise(Op op, const std::vector<Operand>& operands);
// Between any two types; a value that has the type already is returned as it is.
Value convert(Value x, DType to);
Value bitcast(Value x, DType to);
// The same elements. The planner chooses the order in memory of any other value, but keeps this one row-major.
Value stored(Value x);

inline Value operator-(Value x) { return elementwise(Op::kNeg, {x}); }
inline Value operator~(Value x) { return elementwise(Op::kNot, {x}); }
inline Value operator+(Operand a, Operand b) { return elementwise(Op::kAdd, {a, b}); }
inline Value operator-(Operand a, Operand b) { return elementwise(Op::kSub, {a, b}); }
inline Value operator*(Operand a, Operand b) { return elementwise(Op::kMul, {a, b}); }
inline Value operator/(Operand a, Operand b) { return elementwise(Op::kDiv, {a, b}); }
inline Value operator%(Operand a, Operand b) { return elementwise(Op::kRem, {a, b}); }
inline Value operator&(Operand a, Operand b) { return elementwise(Op::kAnd, {a, b}); }
inline Value operator|(Operand a, Operand b) { return elementwise(Op::kOr, {a, b}); }
inline Value operator^(Operand a, Operand b) { return elementwise(Op::kXor, {a, b}); }
inline Value operator<<(Value a, Operand b) { return elementwise(Op::kShiftLeft, {a, b}); }
inline Value operator>>(Value a, Operand b) { return elementwise(Op::kShiftRight, {a, b}); }
inline Value operator<(Operand a, Operand b) { return elementwise(Op::kLt, {a, b}); }
inline Value operator<=(Operand a, Operand b) { return elementwise(Op::kLe, {a, b}); }
inline Value operator>(Operand a, Operand b) { return b < a; }
inline Value operator>=(Operand a, Operand b) { return b <= a; }
inline Value eq(Operand a, Operand b) { return elementwise(Op::kEq, {a, b}); }
inline Value ne(Operand a, Operand b) { return elementwise(Op::kNe, {a, b}); }
inline Value minimum(Operand a, Operand b) { return elementwise(Op::kMin, {a, b}); }
inline Value maximum(Operand a, Operand b) { return elementwise(Op::kMax, {a, b}); }
inline Value fma(Operand a, Operand b, Operand c) { return elementwise(Op::kFma, {a, b, c}); }
inline Value mul_high(Operand a, Operand b) { return elementwise(Op::kMulHigh, {a, b}); }
inline Value shift_right_logical(Value a, Operand b) { return elementwise(Op::kShiftRightLogical, {a, b}); }
inline Value select(Value when, Operand a, Operand b) { return elementwise(Op::kSelect, {when, a, b}); }
inline Value select_rare(Value when, Operand a, Operand b) { return elementwise(Op::kSelectRare, {when, a, b}); }
inline Value abs(Value x) { return elementwise(Op::kAbs, {x}); }
inline Value sqrt(Value x) { return elementwise(Op::kSqrt, {x}); }
inline Value floor(Value x) { return elementwise(Op::kFloor, {x}); }
inline Value ceil(Value x) { return elementwise(Op::kCeil, {x}); }
inline Value trunc(Value x) { return elementwise(Op::kTrunc, {x}); }
inline Value round(Value x) { return elementwise(Op::kRound, {x}); }
inline Value exp(Value x) { return elementwise(Op::kExp, {x}); }
inline Value log(Value x) { return elementwise(Op::kLog, {x}); }
inline Value sin(Value x) { return elementwise(Op::kSin, {x}); }
inline Value cos(Value x) { return elementwise(Op::kCos, {x}); }
inline Value tanh(Value x) { return elementwise(Op::kTanh, {x}); }
inline Value erf(Value x) { return elementwise(Op::kErf, {x}); }
inline Value pow(Operand a, Operand b) { return elementwise(Op::kPow, {a, b}); }

// Axes count from 0 and are never negative. A view of a view becomes one view where that is possible.
Value view(Value x, const Layout& window);
Value reshape(Value x, const Dims& shape);
Value permute(Value x, const Dims& order);
Value broadcast(Value x, const Dims& shape);
// `count` elements, `step` apart; a negative step walks backwards.
Value slice(Value x, int axis, int64_t start, int64_t count, int64_t step = 1);
Value unsqueeze(Value x, int axis);

Value update(Value base, const Layout& window, Value x);
// A negative amount crops.
Value pad(Value x, const Dims& before, const Dims& after, Operand fill);
Value concatenate(const std::vector<Value>& parts, int axis);
Value gather(Value x, Value index, int axis);
Value scatter(Op combiner, Value base, Value index, Value x, int axis);

// Over any set of axes, as one-axis reductions in the order that the arithmetic fixes.
Value reduce(Op combiner, Value x, const Dims& axes, bool keep_axes = false);
Value scan(Op combiner, Value x, int axis);
// Broadcasts the factors against each other, and sums their product over the last `contracted` axes.
// Integers give `total`, which is i64 or i32.
Value dot(Value a, Value b, int contracted, DType total = DType::kI64);
// Along the last axis, which has kRotatedRun elements.
Value hadamard(Value x);
// [..., m, k] by [..., k, n], with the leading axes broadcast. Integers wrap.
Value matmul(Value a, Value b);
// An i64 that sorts as x does. NaN is the largest value, and -0 equals +0. It fits an i32 unless x has 64 bits.
Value sort_key(Value x, bool descending);
// Stable, by `sort_key`.
Value argsort(Value x, int axis, bool descending);

}  // namespace isograd
