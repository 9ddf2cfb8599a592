// Follows each NaN and infinity through a graph, element by element, as more nodes of that graph.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ir/builder.h"
#include "runtime/debug/replay.h"

namespace isograd::debug {

// An i32 that says where an element's NaN or infinity began. It is 0 for a finite element. Of two, the larger counts.
struct Blame {
  enum Kind : uint8_t {
    kFinite,
    kGivenInfinity,  // From an input or a literal, as in a mask. It is no fault until it becomes a NaN.
    kMadeInfinity,
    kNan,
  };

  static constexpr int32_t kKindUnit = 1 << 28;
  static constexpr int32_t kNodeMask = kKindUnit - 1;

  // An earlier node gives a larger number.
  static constexpr int32_t of(Kind kind, NodeId node) { return kind * kKindUnit + (kNodeMask - node); }
  static constexpr Kind kind(Bits blame) { return static_cast<Kind>(blame / kKindUnit); }
  static constexpr NodeId node(Bits blame) { return kNodeMask - static_cast<NodeId>(blame % kKindUnit); }
};

// Works beside Replay::run.
class Blames {
 public:
  explicit Blames(const Replay& replay);

  // Adds the blame of the last of the copies.
  void extend(const std::vector<Value>& copies);

  // Both have that node's shape.
  [[nodiscard]] Value of(NodeId id, const std::vector<Value>& copies) const;
  // What its operands alone are to blame for.
  [[nodiscard]] Value inherited(NodeId id, const std::vector<Value>& copies) const;

 private:
  [[nodiscard]] Value moved(NodeId id, const std::vector<Value>& copies) const;
  [[nodiscard]] Value contracted(NodeId id, NodeId factor, const std::vector<Value>& copies) const;
  [[nodiscard]] bool is_given_infinity(NodeId id) const;

  const Replay& replay_;
  std::vector<bool> is_exposed_;              // Whether a captured node has that value.
  std::vector<std::optional<Value>> blames_;  // Absent where it is 0 throughout.
};

}  // namespace isograd::debug
