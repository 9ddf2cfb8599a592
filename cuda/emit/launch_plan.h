// Turns a plan into CUDA source and a list of launches. It needs no GPU and no CUDA library.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "passes/plan.h"

namespace isograd::cuda {

// The widest access. Kernels may count on this alignment of every base in LaunchPlan::aligned_bases.
inline constexpr int kVectorBytes = 16;

// What the emitters need to know of a device, by default an H100. Only tests change any past the first three.
struct Hardware {
  int multiprocessors = 132;
  bool has_warpgroups = true;
  int shared_bytes = 227 << 10;  // The most for one block, which is nearly all of a multiprocessor's.
  int64_t most_thin_lines = 64;  // A product of bytes with no more rows, or columns, takes the small tile.
  int most_arguments = 512;      // A launch's parameters may take 4 KiB.
  int64_t narrow_index_limit = int64_t{1} << 30;
  // Each kernel of a block is a launch, so a block must fill the device. A smaller matrix is faster stored whole.
  LoopTarget loops = {.least_elements = int64_t{1} << 27,
                      .block_side = kSumChunk,
                      .block_elements = int64_t{1} << 25,
                      .keeps_blocks = false};
};

// One 64-bit argument: `value`, plus the address of a base. The bases are the workspace, the inputs, the outputs.
struct Argument {
  static constexpr int kNumber = -1;
  static constexpr int kWorkspace = 0;

  int64_t value = 0;
  int base = kNumber;
};

// One kernel. Sizes, strides and addresses are its arguments, so it serves many shapes.
struct KernelSource {
  std::string name;           // Ends in a hash of the text.
  std::string text;           // Follows prelude().
  bool takes_shared = false;  // Whether its launches give it shared memory.
};

struct Launch {
  int source = 0;
  int plan_kernel = 0;
  unsigned blocks = 1;
  unsigned threads = 1;
  unsigned shared_bytes = 0;
  std::vector<Argument> arguments;
};

// The launches from `first` up to `end` are the body of a loop.
struct RepeatedLaunches {
  size_t first = 0;
  size_t end = 0;
  int64_t trips = 0;
  std::optional<Argument> goes_on;  // The address of the body's output.
};

// The workspace has the checks' values, the arena, scratch, and last a table of the arguments that fit no launch.
struct LaunchPlan {
  std::vector<KernelSource> sources;
  std::vector<Launch> launches;
  std::vector<RepeatedLaunches> loops;  // In the order in which they begin, so each before those inside it.
  std::vector<Argument> table;
  int64_t table_offset = 0;
  int64_t workspace_bytes = 0;
  std::set<int> aligned_bases;
  std::set<int> written_bases;
  std::set<std::string_view> features;  // From all_features().
};

Plan plan_for_gpu(const Graph& graph, const Hardware& hardware = {}, Shortcuts* taken = nullptr);
LaunchPlan plan_launches(const Plan& plan, int input_count, const Hardware& hardware);

// Those of the planner's shortcuts that change what a GPU's kernels may assume.
inline constexpr std::array kSharedShortcuts = {
    Shortcut::kInputInPlace, Shortcut::kGuardedBlocks,  Shortcut::kSumsOverRows, Shortcut::kPhases,
    Shortcut::kRandomBlocks, Shortcut::kGatheredBlocks, Shortcut::kDigits,       Shortcut::kKaratsuba,
    Shortcut::kDepthInParts, Shortcut::kHalfFactor};

// The kinds of kernel, and the paths through the emitters that the fuzzer must be seen to reach.
std::vector<std::string> all_features();

// The types and helpers that every kernel uses.
std::string_view prelude();

// Comments that list the launches of each kernel of the plan, under its nodes' names.
std::string describe_launches(const Plan& plan, const LaunchPlan& launches);

}  // namespace isograd::cuda
