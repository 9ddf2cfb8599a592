// What the routines of one graph share while they are generated.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "jit/machine/code_store.h"
#include "jit/machine/isa.h"
#include "jit/machine/machine.h"
#include "jit/machine/tuning.h"

namespace isograd::jit {

// The paths through the JIT that the fuzzer must be seen to reach, besides the kinds of kernel.
enum class Feature : uint8_t {
  kThreads,
  kUnrolled,
  kTail,
  kStridedLoad,
  kStridedStore,
  kShuffledLoad,
  kInterleavedStore,
  kShortAxes,
  kBlocked,
  kTransposition,
  kFlatBlocks,
  kFetchedPanel,
  kFetchedTarget,
  kFetchedStream,
  kInPlace,
  kRareBranch,
  kNestedBranch,
  kWideDivision,
  kAcrossShortRows,
  kRowCache,
  kShortRow,
  kLongRow,
  kRowsAndColumns,
  kColumnGroups,
  kColumnBlocks,
  kColumnBatches,
  kUniformIndex,
  kLaneIndex,
  kEpilogue,
  kChunkTree,
  kDepthGroups,
  kLanewise,
  kLookahead,
  kEvenPace,
  kNearedTotals,
  kWindowFronts,
  kFetchedTable,
  kZeroTaps,
  kDepthTable,
  kUnpackedColumns,
  kTallTiles,
  kFoldedBroadcasts,
  kHalvedBlocks,
  kWeighedShares,
  kKeptColumns,
  kCopiedRows,
  kPackedRows,
  kPackByCopy,
  kGatheredSteps,
  kPackByTransposing,
  kPairedSquares,
  kPackByLanes,
  kEarlyPacking,
  kStreamedProduct,
  kStreamedIntegers,
  kStreamedF64,
  kRotation,
  kSelection,
  kRadixSort,
  kSharedSort,
  kScanInVectors,
  kScanOfColumns,
  kScanOfGroups,
  kSharedScan,
  kStreamedDots,
  kLargeBlocks,
  kOverDying,
  kSharedCode,
};

std::span<const std::string_view> feature_names();

// Whether ISOGRAD_PERF_MAP is set. Generated functions are then named in the file where `perf` looks for them.
bool writes_perf_map();

class Compiler {
 public:
  // While one exists, routines are made for a single thread.
  class OneThread {
   public:
    explicit OneThread(Compiler& compiler) : compiler_(compiler), threads_(std::exchange(compiler.threads_, 1)) {}
    OneThread(const OneThread&) = delete;
    OneThread& operator=(const OneThread&) = delete;
    ~OneThread() { compiler_.threads_ = threads_; }

   private:
    Compiler& compiler_;
    int threads_;
  };

  // While one exists, routines are made for data that one core has just used. Another core must first take it from that
  // one's cache, so only a much longer kernel gains from threads.
  class WarmData {
   public:
    explicit WarmData(Compiler& compiler) : compiler_(compiler), was_warm_(std::exchange(compiler.is_warm_, true)) {}
    WarmData(const WarmData&) = delete;
    WarmData& operator=(const WarmData&) = delete;
    ~WarmData() { compiler_.is_warm_ = was_warm_; }

   private:
    Compiler& compiler_;
    bool was_warm_;
  };

  // With a listing, the code goes there as text.
  Compiler(Isa isa, const Tuning& tuning, int threads, CodeStore& store, std::string* listing,
           IntegerUnit unit = IntegerUnit::kPlain)
      : isa_(isa), unit_(unit), tuning_(tuning), threads_(threads), store_(store), listing_(listing) {}

  // What the functions from now on belong to, for a profiler.
  void set_label(std::string label) { label_ = std::move(label); }
  [[nodiscard]] std::unique_ptr<Machine> begin_function() const;
  EntryPoint end_function(Machine& machine, std::string_view title);

  [[nodiscard]] int vector_bytes() const { return jit::vector_bytes(isa_); }
  [[nodiscard]] int vector_count() const;
  [[nodiscard]] IntegerUnit unit() const { return unit_; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  [[nodiscard]] int threads() const { return threads_; }
  // How many tasks to make of work that takes about this long on one core.
  int64_t tasks_for(double cycles);

  void note(Feature feature) { features_.set(static_cast<size_t>(feature)); }
  [[nodiscard]] bool has_used(size_t feature) const { return features_[feature]; }

 private:
  Isa isa_;
  IntegerUnit unit_;
  Tuning tuning_;
  bool is_warm_ = false;
  int threads_;
  CodeStore& store_;
  std::string* listing_;
  std::string label_;
  std::bitset<static_cast<size_t>(Feature::kSharedCode) + 1> features_;
};

// Loads one member of a function's arguments, where those are a struct of words.
template <typename Arguments>
Word argument(Machine& machine, int64_t Arguments::* member) {
  static constexpr Arguments kSample{};
  const auto offset =
      reinterpret_cast<const std::byte*>(&(kSample.*member)) - reinterpret_cast<const std::byte*>(&kSample);
  return machine.argument(static_cast<int>(offset / 8));
}

inline constexpr int64_t kCacheLine = 64;

inline void prefetch_lines(Machine& machine, Address first, int64_t bytes) {
  for (int64_t at = 0; at < bytes; at += kCacheLine) machine.prefetch(first + at);
}

// Whether rows that are so far apart crowd into one or two sets of the first-level cache.
constexpr bool share_cache_sets(int64_t gap_bytes) { return gap_bytes % 2048 == 0; }

}  // namespace isograd::jit
