#include "jit/machine/compiler.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

#include "base/error.h"
#include "base/fork_safe.h"

namespace isograd::jit {
namespace {

// Handing a task to a waiting thread, and the cache lines that follow it, cost about a third of this.
constexpr double kLeastTaskCycles = 6000;
constexpr int64_t kMostTasksPerThread = 32;
constexpr size_t kLongestLabel = 200;

constexpr auto kFeatureNames = std::to_array<std::string_view>({"threads",
                                                                "unrolled",
                                                                "tail",
                                                                "strided load",
                                                                "strided store",
                                                                "shuffled load",
                                                                "interleaved store",
                                                                "short axes",
                                                                "blocked",
                                                                "transposition",
                                                                "flat blocks",
                                                                "fetched next panel",
                                                                "fetched target",
                                                                "fetched stream",
                                                                "in place",
                                                                "rare branch",
                                                                "nested branch",
                                                                "division of i64",
                                                                "across short rows",
                                                                "row cache",
                                                                "short row",
                                                                "long row",
                                                                "rows and columns",
                                                                "column groups",
                                                                "column blocks",
                                                                "column batches",
                                                                "uniform index",
                                                                "lane index",
                                                                "epilogue",
                                                                "chunk tree",
                                                                "depth groups",
                                                                "lanewise",
                                                                "lookahead",
                                                                "even pace",
                                                                "neared totals",
                                                                "window fronts",
                                                                "fetched table",
                                                                "zero taps",
                                                                "depth table",
                                                                "unpacked columns",
                                                                "tall tiles",
                                                                "folded broadcasts",
                                                                "halved blocks",
                                                                "weighed shares",
                                                                "kept columns",
                                                                "copied rows",
                                                                "packed rows",
                                                                "pack by copy",
                                                                "gathered steps",
                                                                "pack by transposing",
                                                                "paired squares",
                                                                "pack by lanes",
                                                                "early packing",
                                                                "streamed product",
                                                                "streamed integers",
                                                                "streamed f64",
                                                                "rotation",
                                                                "selection",
                                                                "radix sort",
                                                                "threads share a sort",
                                                                "scan in vectors",
                                                                "scan of columns",
                                                                "scan of several groups",
                                                                "threads share a scan",
                                                                "streamed dots",
                                                                "large blocks",
                                                                "over a dying buffer",
                                                                "shared code"});
static_assert(kFeatureNames.size() == static_cast<size_t>(Feature::kSharedCode) + 1);

}  // namespace

std::span<const std::string_view> feature_names() { return kFeatureNames; }

bool writes_perf_map() {
  return made_once([] { return std::getenv("ISOGRAD_PERF_MAP") != nullptr; });
}

std::unique_ptr<Machine> Compiler::begin_function() const {
  std::unique_ptr<Machine> machine = make_machine(isa_);
  machine->use(unit_);
  if (tuning_.pads_jumps) machine->pad_jumps();
  return machine;
}

int Compiler::vector_count() const { return jit::vector_count(isa_); }

EntryPoint Compiler::end_function(Machine& machine, std::string_view title) {
  if (listing_ != nullptr) *listing_ += cat("; ", title, "\n");
  const std::vector<uint8_t> code = machine.finish(listing_);
  const EntryPoint function = store_.add(code);
  if (writes_perf_map()) {
    std::ofstream(cat("/tmp/perf-", getpid(), ".map"), std::ios::app)
        << cat(std::hex, reinterpret_cast<uintptr_t>(function), " ", code.size(), " ", title, ": ",
               label_.substr(0, kLongestLabel), "\n");
  }
  return function;
}

int64_t Compiler::tasks_for(double cycles) {
  // Measured on the loops of LU and of the tridiagonal reduction.
  constexpr double kLeastWarmCycles = 40'000;
  const auto most = static_cast<double>(kMostTasksPerThread * threads_);
  const auto tasks = static_cast<int64_t>(std::min(cycles / kLeastTaskCycles, most));
  if (threads_ == 1 || tasks < 2 || (is_warm_ && cycles < kLeastWarmCycles)) return 1;
  note(Feature::kThreads);
  return tasks < threads_ ? tasks : tasks / threads_ * threads_;
}

}  // namespace isograd::jit
