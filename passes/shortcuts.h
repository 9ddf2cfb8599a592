// The planner's fast paths, which the fuzzer must be seen to reach.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace isograd {

enum class Shortcut : uint8_t {
  kGatherEarly,
  kAddedPart,
  kTurnedScatter,
  kWrittenOut,
  kWrittenOutScan,
  kSmallMatrices,
  kNarrowColumns,
  kInterleavedParts,
  kRowsInLanes,
  kGatherBySelects,
  kSplitRow,
  kRecomputedPieces,
  kSplitDot,
  kDenseLanes,
  kMergedLanes,
  kRearrangedFactor,
  kPlanes,
  kTransposingPad,
  kBorderOnly,
  kNoFill,
  kElidedCopy,
  kInputInPlace,
  kHalfFactor,
  kGuardedBlocks,
  kSumsOverRows,
  kPhases,
  kRandomBlocks,
  kGatheredBlocks,
  kProvedBytes,
  kUnsignedBytes,
  kWidenedBytes,
  kWideTotals,
  kDigits,
  kStackedDigits,
  kKaratsuba,
  kDepthInParts,
};

inline constexpr auto kShortcutNames = std::to_array<std::string_view>({"gather early",     "added part",
                                                                        "turned scatter",   "written out",
                                                                        "written-out scan", "small matrices",
                                                                        "narrow columns",   "interleaved parts",
                                                                        "rows in lanes",    "gather by selects",
                                                                        "split row",        "recomputed pieces",
                                                                        "split dot",        "dense lanes",
                                                                        "merged lanes",     "rearranged factor",
                                                                        "planes",           "transposing pad",
                                                                        "border only",      "no fill",
                                                                        "elided copy",      "input in place",
                                                                        "half factor",      "guarded blocks",
                                                                        "sums over rows",   "phases",
                                                                        "random blocks",    "gathered blocks",
                                                                        "proved bytes",     "unsigned bytes",
                                                                        "widened bytes",    "wide totals",
                                                                        "digits",           "stacked digits",
                                                                        "Karatsuba",        "depth in parts"});
static_assert(kShortcutNames.size() == static_cast<size_t>(Shortcut::kDepthInParts) + 1);

using Shortcuts = std::bitset<kShortcutNames.size()>;

}  // namespace isograd
