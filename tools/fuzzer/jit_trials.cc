#include "tools/fuzzer/jit_trials.h"

#include "ir/error.h"
#include "jit/jit.h"
#include "passes/pipeline.h"

namespace isograd::fuzz {
namespace {

// All ones is a NaN in every floating type; the other is a large number, which survives a maximum as well.
std::byte poison_for(int threads) { return std::byte{threads % 3 == 1 ? uint8_t{0xff} : uint8_t{0x71}}; }

// Not the host's, so that every machine tries both and a failure repeats on another.
jit::Tuning tuning_for(int threads) { return threads == 3 ? jit::Tuning::kIntel : jit::Tuning::kUsual; }

}  // namespace

Trial passes_trial(jit::Isa isa) {
  const Target target = jit::target({.isa = isa});
  std::vector<Rewrite> rewrites;
  for (const Pass& pass : graph_passes()) {
    rewrites.push_back({std::string(pass.name), [=](const Graph& graph) { return pass.run(graph, target); }});
  }
  return rewrite_trial(cat("passes for ", jit::name_of(isa)), std::move(rewrites));
}

Backend jit_backend(jit::Isa isa) {
  return {std::string(jit::name_of(isa)), [isa](const Graph& graph, int threads, std::vector<std::string>* features) {
            return jit::compile(
                graph, {.isa = isa, .threads = threads, .poison = poison_for(threads), .tuning = tuning_for(threads)},
                features);
          }};
}

}  // namespace isograd::fuzz
