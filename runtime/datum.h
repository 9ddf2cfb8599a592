// The values that a function takes, gives, and passes to its host.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ir/captured.h"
#include "ir/tensor/tensor.h"

namespace isograd {

// Something that only the host understands, such as a hook.
struct Handle {
  std::shared_ptr<void> object;
};

struct Datum;
using Data = std::vector<Datum>;

struct Datum {
  std::variant<None, HostTensor, bool, int64_t, double, Handle, Data, std::string, Symbol, Device> value;
};

// A tensor as it is, and a Python number as a 0-d tensor of f64, i64 or bool. Nothing for any other value.
std::optional<HostTensor> as_host_tensor(const Datum& value);
// The Python number for an element of f64, i64 or bool.
Datum as_number(DType dtype, Bits bits);

}  // namespace isograd
