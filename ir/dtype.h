// Element types, and single elements as raw bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string_view>

namespace isograd {

enum class DType : uint8_t { kF32, kF64, kF16, kBF16, kI64, kI32, kI16, kI8, kU8, kBool };

inline constexpr std::array kAllDTypes = {DType::kF32, DType::kF64, DType::kF16, DType::kBF16, DType::kI64,
                                          DType::kI32, DType::kI16, DType::kI8,  DType::kU8,   DType::kBool};

// One element's bytes, zero-extended. A bool is 0 or 1.
using Bits = uint64_t;

constexpr int byte_size(DType type) {
  constexpr std::array kSizes = {4, 8, 2, 2, 8, 4, 2, 1, 1, 1};
  return kSizes[static_cast<size_t>(type)];
}

constexpr bool is_half(DType type) { return type == DType::kF16 || type == DType::kBF16; }
constexpr bool is_float(DType type) { return type == DType::kF32 || type == DType::kF64 || is_half(type); }
constexpr bool is_integer(DType type) { return !is_float(type) && type != DType::kBool; }

// "f32", "bf16", "bool" and so on.
std::string_view name_of(DType type);
std::optional<DType> dtype_named(std::string_view name);
std::ostream& operator<<(std::ostream& out, DType type);

// Any nonzero byte reads as a true bool.
Bits load_bits(DType type, const std::byte* from);
void store_bits(DType type, std::byte* to, Bits bits);

}  // namespace isograd
