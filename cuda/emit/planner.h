// What the emitters of one plan share: its buffers, scratch memory, and the launches so far.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "cuda/emit/launch_plan.h"

namespace isograd::cuda {

enum class Feature : uint8_t {
  kVectorAccess,
  kWideIndices,
  kArgumentTable,
  kSharedSource,
  kRareBranch,
  kTransposingMap,
  kRowsInRegisters,
  kStreamedRows,
  kWarpsShareRow,
  kRunsOfChunks,
  kBlocksShareRow,
  kRowsShareWarp,
  kRowsAndColumns,
  kFold,
  kLargeTile,
  kSmallTile,
  kSpreadWave,
  kFarTotals,
  kUntiledProduct,
  kSplitDepth,
  kChunkTree,
  kDepthOfAxes,
  kEpilogue,
  kScanTotals,
  kMergePasses,
  kSharedSort,
  kLongRuns,
  kGuardedLaunch,
  kLargeIntegerTile,
  kSmallIntegerTile,
  kWarpgroupTile,
  kWideWarpgroupTile,
  kRotation,
};

inline constexpr auto kFeatureNames = std::to_array<std::string_view>({"vector access",
                                                                       "64-bit indices",
                                                                       "argument table",
                                                                       "shared source",
                                                                       "rare branch",
                                                                       "transposing map",
                                                                       "rows in registers",
                                                                       "streamed rows",
                                                                       "warps share a row",
                                                                       "runs of chunks",
                                                                       "blocks share a row",
                                                                       "rows share a warp",
                                                                       "rows and columns apart",
                                                                       "fold",
                                                                       "large tile",
                                                                       "small tile",
                                                                       "last wave spread",
                                                                       "totals in global memory",
                                                                       "untiled product",
                                                                       "split depth",
                                                                       "product chunk tree",
                                                                       "depth of several axes",
                                                                       "product epilogue",
                                                                       "scan totals",
                                                                       "merge passes",
                                                                       "lines share a sort",
                                                                       "long runs of an index",
                                                                       "guarded launch",
                                                                       "large integer tile",
                                                                       "small integer tile",
                                                                       "warpgroup tile",
                                                                       "wide warpgroup tile",
                                                                       "rotation"});
static_assert(kFeatureNames.size() == static_cast<size_t>(Feature::kRotation) + 1);

class Planner {
 public:
  // A launch does nothing unless the bool at `flag` has this value.
  struct Condition {
    Argument flag;
    bool is_set = false;
  };

  Planner(const Plan& plan, int input_count, const Hardware& hardware);

  [[nodiscard]] const Hardware& hardware() const { return hardware_; }
  void note(Feature feature) { result_.features.insert(kFeatureNames[static_cast<size_t>(feature)]); }

  // Starts on the plan's next kernel, which frees all scratch.
  void begin(const Kernel& kernel);
  BufferId scratch(DType dtype, int64_t count);

  // For a loop, whose steps are kernels too. Each frees all scratch but what the loop has kept.
  void keep_scratch() { kept_scratch_end_ = scratch_end_; }
  void begin_step(std::optional<Condition> condition);
  BufferId buffer_at(Argument address);
  [[nodiscard]] const std::optional<Condition>& condition() const { return condition_; }

  // The launches that `emit_body` adds are repeated.
  void repeat(int64_t trips, std::optional<Argument> goes_on, const std::function<void()>& emit_body);

  [[nodiscard]] Argument address(BufferId buffer) const { return addresses_[buffer]; }
  // Of the element at the access's offset.
  [[nodiscard]] Argument address(const Kernel& kernel, const Access& access) const;

  // Whether `width` elements along `axis`, from any multiple of `width`, are one aligned access. If so, the launch plan
  // asks for an aligned base.
  bool claim_vectors(const Kernel& kernel, const Access& access, int axis, int width);

  // Moves the arguments to the table, and returns their address.
  Argument add_to_table(const std::vector<Argument>& arguments);
  // `definition` is what follows the name in the KERNEL macro.
  void add_launch(const std::string& kind, const std::string& definition, int64_t blocks, int threads, int shared_bytes,
                  std::vector<Argument> arguments);

  LaunchPlan finish() &&;

 private:
  static constexpr int kTable = -2;

  Hardware hardware_;
  LaunchPlan result_;
  std::vector<Argument> addresses_;
  std::unordered_map<std::string, int> source_named_;
  int64_t scratch_begin_ = 0;
  int64_t scratch_end_ = 0;
  int64_t kept_scratch_end_ = 0;
  std::optional<Condition> condition_;
  int plan_kernel_ = -1;
};

}  // namespace isograd::cuda
