// The JIT and its passes, as the fuzzer tries them.
#pragma once

#include "jit/isa.h"
#include "tools/fuzzer/trials.h"

namespace isograd::fuzz {

// It emits no code, so it runs on any processor.
Trial passes_trial(jit::Isa isa);

Backend jit_backend(jit::Isa isa);

}  // namespace isograd::fuzz
