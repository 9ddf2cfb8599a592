// The Python values that flow between the nodes of a captured graph while it is lowered.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ir/aten/tensor.h"
#include "ir/captured.h"

namespace isograd::aten {

// A Python number.
class Scalar {
 public:
  explicit Scalar(std::variant<bool, int64_t, double> number) : number_(number) {}

  // bool, i64 or f64.
  [[nodiscard]] DType dtype() const;
  [[nodiscard]] double real() const;
  [[nodiscard]] int64_t integer() const;
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in formulas as any number does.
  operator Operand() const;
  [[nodiscard]] Value to_value(Builder& builder, DType dtype, const Dims& shape = {}) const;

 private:
  std::variant<bool, int64_t, double> number_;
};

// What text cannot hold, such as a hook.
struct Opaque {
  std::string spelling;
};

class Object;
using List = std::vector<Object>;

class Object {
 public:
  // NOLINTBEGIN(google-explicit-constructor): an operator returns whichever of these suits it.
  Object(None none = {});
  Object(bool truth);
  Object(int64_t integer);
  Object(double real);
  Object(std::string text);
  Object(Symbol symbol);
  Object(Device device);
  Object(Opaque opaque);
  Object(Tensor tensor);
  // An operator's new result, which has yet to be rounded to the operator's type and given a storage.
  Object(Value result);
  Object(List items);
  Object(const Dims& integers);
  // NOLINTEND(google-explicit-constructor)
  Object(const char*) = delete;

  // Null unless it holds a T.
  template <typename T>
  [[nodiscard]] const T* get_if() const {
    return content_ ? std::get_if<T>(content_.get()) : nullptr;
  }
  [[nodiscard]] bool is_none() const { return !content_; }
  [[nodiscard]] std::optional<Scalar> number() const;

  // These throw an Error if it is something else.
  [[nodiscard]] const Tensor& tensor() const;
  [[nodiscard]] const List& list() const;
  [[nodiscard]] Scalar scalar() const;
  [[nodiscard]] int64_t integer() const;
  [[nodiscard]] bool truth() const;
  [[nodiscard]] Dims integers() const;
  // From a name such as torch.float32, or from the number that compiled autograd prints.
  [[nodiscard]] DType dtype() const;

  // "a list" or "f32[2, 3]", for messages.
  [[nodiscard]] std::string describe() const;
  [[noreturn]] void reject(const std::string& wanted) const;

 private:
  using Content = std::variant<bool, int64_t, double, std::string, Symbol, Device, Opaque, Tensor, Value, List>;

  std::shared_ptr<const Content> content_;
};

// `nodes` gives the values of the graph's earlier nodes.
Object resolve(const Argument& argument, const List& nodes);

// "torch.float32".
Symbol symbol_of(DType dtype);

}  // namespace isograd::aten
