#include "ir/tensor/element_text.h"

#include <array>
#include <charconv>

#include "ir/math/float_environment.h"
#include "ir/math/scalar.h"

namespace isograd {
namespace {

template <typename Value>
std::string shortest(Value value) {
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr};
}

}  // namespace

std::string element_text(DType dtype, Bits bits) {
  const FloatEnvironment environment;
  if (dtype == DType::kBool) return bits != 0 ? "true" : "false";
  if (is_integer(dtype)) return shortest(to_int(dtype, bits));
  const double value = to_double(dtype, bits);
  return dtype == DType::kF64 ? shortest(value) : shortest(static_cast<float>(value));
}

}  // namespace isograd
