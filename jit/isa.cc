#include "jit/isa.h"

#include <cstdlib>

#include "ir/error.h"
#include "jit/machine/x86.h"

namespace isograd::jit {
namespace {

constexpr std::array kIsas = {Isa::kAvx2, Isa::kAvx512};

}  // namespace

std::string_view name_of(Isa isa) { return isa == Isa::kAvx2 ? "avx2" : "avx512"; }

int vector_bytes(Isa isa) { return isa == Isa::kAvx2 ? 32 : 64; }

Isa isa_named(std::string_view name) {
  for (const Isa isa : kIsas) {
    if (name_of(isa) == name) return isa;
  }
  fail("there is no instruction set \"", name, "\"; choose avx2 or avx512");
}

std::vector<Isa> available_isas() {
  std::vector<Isa> available;
  for (const Isa isa : kIsas) {
    if (host_runs_x86(vector_bytes(isa))) available.push_back(isa);
  }
  return available;
}

std::optional<Isa> default_isa() {
  const char* name = std::getenv("ISOGRAD_ISA");
  if (name != nullptr && *name != '\0') {
    try {
      return isa_named(name);
    } catch (const Error& error) {
      fail("ISOGRAD_ISA: ", error.what());
    }
  }
  const std::vector<Isa> available = available_isas();
  return available.empty() ? std::nullopt : std::optional(available.back());
}

}  // namespace isograd::jit
