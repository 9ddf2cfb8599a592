// How the time and memory of compiling, from FX text to machine code, grow from 10,000 nodes to 100,000.
#include <benchmark/benchmark.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <limits>
#include <new>

#include "ir/error.h"
#include "ir/fx/parse.h"
#include "runtime/program.h"
#include "runtime/seeded.h"

namespace {

// The compiler runs on one thread.
size_t heap_bytes = 0;
size_t peak_heap_bytes = 0;

}  // namespace

void* operator new(size_t bytes) {
  void* block = std::malloc(std::max<size_t>(bytes, 1));
  if (block == nullptr) throw std::bad_alloc();
  heap_bytes += malloc_usable_size(block);
  peak_heap_bytes = std::max(peak_heap_bytes, heap_bytes);
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  heap_bytes -= malloc_usable_size(block);
  std::free(block);
}

void operator delete(void* block, size_t /*bytes*/) noexcept { operator delete(block); }

namespace isograd {
namespace {

constexpr int kSmall = 10'000;
constexpr int kLarge = 100'000;
constexpr int kNodesInLayer = 5;

// A product, pointwise work and a reduction. Its constant keeps layers from sharing their code.
std::string layer(int number, const std::string& from) {
  const auto line = [&](char name, const auto&... call) {
    return cat("    ", name, number, " = torch.ops.aten.", call..., "\n");
  };
  return line('a', "mul.Tensor(", from, ", 1.", number + 1, "1)") + line('b', "mm.default(a", number, ", w)") +
         line('c', "tanh_backward.default(b", number, ", x)") + line('d', "sum.dim_IntList(c", number, ", [1], True)") +
         line('e', "sub.Tensor(c", number, ", d", number, ")");
}

// Deep: each layer takes the one before. Wide: all take the input, and are concatenated.
std::string graph_text(int nodes, bool is_deep) {
  std::string text = "def forward(self, x: \"f32[16, 32]\", w: \"f32[32, 32]\"):\n";
  std::string ends;
  for (int number = 0; number < nodes / kNodesInLayer; ++number) {
    text += layer(number, is_deep && number > 0 ? cat("e", number - 1) : "x");
    if (is_deep) ends.clear();
    ends += cat("e", number, ", ");
  }
  return cat(text, "    y = torch.ops.aten.cat.default([", ends, "])\n    return (y,)\n");
}

struct Cost {
  double seconds = std::numeric_limits<double>::infinity();
  double bytes = 0;
};

// Keeps the least processor time of all the turns.
void compile_once(const std::string& text, Cost& cost) {
  const size_t before = peak_heap_bytes = heap_bytes;
  const std::clock_t start = std::clock();
  const CapturedGraph captured = parse_fx(text, "generated.fx");
  const Program program(lower(captured, annotated_signature(captured)), resolve({}));
  cost.seconds = std::min(cost.seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  cost.bytes = static_cast<double>(peak_heap_bytes - before);
}

void growth(benchmark::State& state, bool is_deep) {
  const std::array texts = {graph_text(kSmall, is_deep), graph_text(kLarge, is_deep)};
  Cost small;
  Cost large;
  while (state.KeepRunning()) {
    compile_once(texts[0], small);
    compile_once(texts[1], large);
  }
  state.counters["small_ms"] = 1e3 * small.seconds;
  state.counters["large_ms"] = 1e3 * large.seconds;
  state.counters["time_growth"] = large.seconds / small.seconds;
  state.counters["large_MB"] = large.bytes / 1e6;
  state.counters["memory_growth"] = large.bytes / small.bytes;
}

BENCHMARK_CAPTURE(growth, deep, true)->Iterations(3)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(growth, wide, false)->Iterations(3)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace isograd

BENCHMARK_MAIN();
