#include "jit/compiler.h"

#include <algorithm>
#include <array>

#include "ir/error.h"
#include "jit/machine/x86.h"

namespace isograd::jit {
namespace {

// Handing a task to a waiting thread, and the cache lines that follow it, cost about a third of this.
constexpr double kLeastTaskCycles = 6000;
constexpr int64_t kMostTasksPerThread = 32;

constexpr auto kFeatureNames = std::to_array<std::string_view>({"threads",
                                                                "unrolled",
                                                                "tail",
                                                                "strided load",
                                                                "strided store",
                                                                "blocked",
                                                                "in place",
                                                                "rare branch",
                                                                "row cache",
                                                                "long row",
                                                                "rows and columns",
                                                                "column groups",
                                                                "column blocks",
                                                                "uniform index",
                                                                "lane index",
                                                                "epilogue",
                                                                "chunk tree",
                                                                "depth table",
                                                                "unpacked columns",
                                                                "packed rows",
                                                                "pack by copy",
                                                                "pack by transposing",
                                                                "pack by lanes",
                                                                "shared code"});
static_assert(kFeatureNames.size() == static_cast<size_t>(Feature::kSharedCode) + 1);

}  // namespace

std::span<const std::string_view> feature_names() { return kFeatureNames; }

std::unique_ptr<Machine> Compiler::begin_function() const { return make_x86_machine(vector_bytes()); }

int Compiler::vector_count() const { return x86_vector_count(vector_bytes()); }

Function Compiler::end_function(Machine& machine, std::string_view title) {
  if (listing_ != nullptr) *listing_ += cat("; ", title, "\n");
  return store_.add(machine.finish(listing_));
}

int64_t Compiler::tasks_for(double cycles) {
  const auto most = static_cast<double>(kMostTasksPerThread * threads_);
  const auto tasks = static_cast<int64_t>(std::min(cycles / kLeastTaskCycles, most));
  if (threads_ == 1 || tasks < 2) return 1;
  note(Feature::kThreads);
  return tasks < threads_ ? tasks : tasks / threads_ * threads_;
}

}  // namespace isograd::jit
