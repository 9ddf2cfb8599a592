#include "runtime/datum.h"

#include <bit>

namespace isograd {

std::optional<HostTensor> as_host_tensor(const Datum& value) {
  const auto number = [](DType dtype, Bits bits) { return HostTensor::from_bits(dtype, {}, {&bits, 1}); };
  if (const auto* tensor = std::get_if<HostTensor>(&value.value)) return *tensor;
  if (const auto* real = std::get_if<double>(&value.value)) return number(DType::kF64, std::bit_cast<Bits>(*real));
  if (const auto* integer = std::get_if<int64_t>(&value.value)) return number(DType::kI64, *integer);
  if (const auto* truth = std::get_if<bool>(&value.value)) return number(DType::kBool, *truth ? 1 : 0);
  return std::nullopt;
}

Datum as_number(DType dtype, Bits bits) {
  if (dtype == DType::kF64) return {std::bit_cast<double>(bits)};
  return dtype == DType::kBool ? Datum{bits != 0} : Datum{static_cast<int64_t>(bits)};
}

}  // namespace isograd
