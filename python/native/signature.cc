#include "python/native/signature.h"

#include <algorithm>

#include "base/limits.h"

namespace isograd::python {
namespace {

using c10::IValue;
using c10::Tag;

template <typename T>
bool holds(const Datum& datum, T value) {
  const T* held = std::get_if<T>(&datum.value);
  return held != nullptr && *held == value;
}

// As IValue's `==`, for numbers and lists of them.
bool equals(const IValue& value, const Datum& datum) {
  const Tag tag = value.tag();
  if (tag == Tag::kList) {
    const Data* items = std::get_if<Data>(&datum.value);
    return items != nullptr && std::ranges::equal(value.items(), *items, equals);
  }
  return (tag == Tag::kInt && holds(datum, value.integer())) || (tag == Tag::kDouble && holds(datum, value.real())) ||
         (tag == Tag::kBool && holds(datum, value.truth()));
}

// The first word has the tag, and fixes how many follow.
bool append(Signature& signature, const IValue& value) {
  const Tag tag = value.tag();
  const auto add = [&](int64_t detail) {
    signature.push_back(16 * detail + static_cast<int>(tag));
    return true;
  };
  switch (tag) {
    case Tag::kTensor: {
      if (!value.is_defined()) return add(-1);
      const std::optional<DType> dtype = value.dtype();
      const int rank = value.rank();
      const bool is_number = value.is_wrapped_number();
      if (!dtype || rank > kMaxRank) return false;
      add(256 * rank + 2 * static_cast<int>(*dtype) + (is_number ? 1 : 0));
      return !is_number || dtype == DType::kF64 || dtype == DType::kI64 || dtype == DType::kBool;
    }
    case Tag::kList:
      add(std::ssize(value.items()));
      return std::ranges::all_of(value.items(), [&](const IValue& item) { return append(signature, item); });
    case Tag::kString:
      add(std::ssize(value.text()));
      signature.insert(signature.end(), value.text().begin(), value.text().end());
      return true;
    case Tag::kBool: return add(value.truth() ? 1 : 0);
    case Tag::kDevice: return add(value.device());
    case Tag::kNone:
    case Tag::kInt:
    case Tag::kDouble: return add(0);
    case Tag::kOther: break;
  }
  return false;
}

std::optional<Datum> borrow_tensor(const IValue& tensor) {
  if (!tensor.is_defined()) return Datum{};
  std::optional<Elements> elements = tensor.elements();
  if (!elements) return std::nullopt;
  if (tensor.is_wrapped_number()) return as_number(elements->dtype, load_bits(elements->dtype, elements->first));
  const int64_t bytes = elements->layout.span().second * byte_size(elements->dtype);
  return Datum{HostTensor(elements->dtype, std::move(elements->layout),
                          std::make_shared<Storage>(elements->first, bytes, unowned(const_cast<IValue*>(&tensor))))};
}

}  // namespace

bool are_plain(std::span<const IValue> arguments) {
  return std::ranges::all_of(arguments, [](const IValue& value) {
    const Tag tag = value.tag();
    return tag == Tag::kTensor ? value.is_plain() : tag == Tag::kList ? are_plain(value.items()) : tag != Tag::kOther;
  });
}

bool append_signature(Signature& signature, std::span<const IValue> arguments, std::span<const Parameter> parameters) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const IValue& value = arguments[i];
    if (!append(signature, value)) return false;
    const bool is_enum = parameters[i].is_enum && value.tag() == Tag::kInt;
    signature.push_back(is_enum ? value.integer() : static_cast<int>(equals(value, parameters[i].default_value)));
  }
  return true;
}

std::optional<Datum> borrow(const IValue& argument) {
  switch (argument.tag()) {
    case Tag::kTensor: return borrow_tensor(argument);
    case Tag::kInt: return Datum{argument.integer()};
    case Tag::kDouble: return Datum{argument.real()};
    case Tag::kBool: return Datum{argument.truth()};
    case Tag::kList: {
      Data items;
      items.reserve(argument.items().size());
      for (const IValue& item : argument.items()) {
        std::optional<Datum> datum = borrow(item);
        if (!datum) return std::nullopt;
        items.push_back(std::move(*datum));
      }
      return Datum{std::move(items)};
    }
    // A graph has these written into it.
    case Tag::kString:
    case Tag::kDevice:
    case Tag::kNone:
    case Tag::kOther: break;
  }
  return Datum{};
}

}  // namespace isograd::python
