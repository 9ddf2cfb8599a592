// The instruction sets that the JIT emits.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace isograd::jit {

enum class Isa : uint8_t { kAvx2, kAvx512 };

// "avx2" or "avx512".
std::string_view name_of(Isa isa);
int vector_bytes(Isa isa);
// Throws an Error that lists the names.
Isa isa_named(std::string_view name);

// Those that this processor runs.
std::vector<Isa> available_isas();
// What ISOGRAD_ISA names, or else the best available; none on a processor without AVX2.
std::optional<Isa> default_isa();

}  // namespace isograd::jit
