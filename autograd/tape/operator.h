// Calls an ATen operator on tensors, and records it on the tape by its rule in frontend/rules/rules.h.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "autograd/tensor.h"
#include "base/fork_safe.h"
#include "ir/captured.h"
#include "ir/layout.h"

namespace isograd::derivatives {
struct Rule;
}

namespace isograd::autograd {

// The arguments of a call, in the schema's order. A NodeRef among them counts `tensors`.
struct Call {
  ArgumentList args;
  Tensors tensors;

  // An undefined tensor is None.
  Argument refer(const Tensor& tensor);

  void add(const Tensor& tensor);
  void add(const Tensors& list);
  void add(const Scalar& number);
  void add(DType dtype);
  void add(const Shape& integers);
  void add(const Dims& integers);
  void add(const char* text);
  void add(const Symbol& symbol);
  void add(std::nullopt_t none);
  template <typename T>
    requires std::is_arithmetic_v<T>
  void add(T number) {
    add(Scalar(number));
  }
  template <typename T>
  void add(const std::optional<T>& given) {
    given ? add(*given) : add(std::nullopt);
  }

  // Makes room for most operators' arguments.
  void reserve();

  // Out of line, since hundreds of operators would each have a copy.
  Call();
  Call(Call&& other) noexcept;
  ~Call();
};

// What a graph's node calls. The last arguments go by these keywords.
struct Callee {
  std::string target;
  std::vector<std::string> keywords;
  bool may_view = false;     // Its results may be views of its operand.
  bool is_in_place = false;  // Its result is its first operand, which an eager kernel does not give again.
};

class Operator {
 public:
  // Takes an exact target that is not in place: "aten.add.Tensor". The result lives for good.
  static const Operator& named(std::string_view target);

  explicit Operator(const derivatives::Rule& rule);

  // Arguments that are left out take their defaults.
  [[nodiscard]] Tensors all(Call call) const;
  [[nodiscard]] Tensor one(Call call) const;
  // Writes the result to the first argument.
  void in_place(Call call) const;

  [[nodiscard]] const derivatives::Rule& rule() const { return rule_; }
  [[nodiscard]] const std::string& target() const { return callee_.target; }

 private:
  // Fills in the defaults, and brings the tensors into the trace if there is one.
  void complete(Call& call) const;
  [[nodiscard]] bool must_record(const Call& call) const;

  const derivatives::Rule& rule_;
  const derivatives::Rule* in_place_rule_;
  Callee callee_;
  Callee in_place_callee_;
};

// A string as a template argument.
template <size_t kSize>
struct Literal {
  // NOLINTNEXTLINE(google-explicit-constructor, modernize-avoid-c-arrays)
  constexpr Literal(const char (&given)[kSize]) { std::copy_n(given, kSize, text.data()); }
  std::array<char, kSize> text{};
};

template <Literal kTarget>
const Operator& operator_named() {
  return *made_once([] { return &Operator::named(kTarget.text.data()); });
}

template <typename... Args>
Call make_call(const Args&... args) {
  Call call;
  call.reserve();
  (call.add(args), ...);
  return call;
}

// call<"aten.sum.dim_IntList">(x, dims, keepdim). Keyword-only arguments go by position too.
template <Literal kTarget, typename... Args>
Tensor call(const Args&... args) {
  return operator_named<kTarget>().one(make_call(args...));
}

// For an operator that gives a tuple or a list.
template <Literal kTarget, typename... Args>
Tensors call_all(const Args&... args) {
  return operator_named<kTarget>().all(make_call(args...));
}

template <Literal kTarget, typename... Args>
Tensor call_in_place(const Tensor& self, const Args&... args) {
  operator_named<kTarget>().in_place(make_call(self, args...));
  return self;
}

}  // namespace isograd::autograd
