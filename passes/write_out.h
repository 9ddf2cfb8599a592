// Writes a node that works along a short axis out as elementwise arithmetic on slices, in the order of operations that
// the arithmetic fixes. Vectors can then run along another axis, and the work fuses with its neighbours.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/builder.h"
#include "passes/plan.h"

namespace isograd {

// Bounds the terms that are written out, so that a graph grows by no more than a constant factor.
class TermBudget {
 public:
  explicit TermBudget(const Graph& graph) : terms_(kTermsForAnyGraph + graph.size()) {}

  bool spend(int64_t terms) {
    if (terms > terms_) return false;
    terms_ -= terms;
    return true;
  }

 private:
  static constexpr int64_t kTermsForAnyGraph = 8192;
  int64_t terms_;
};

// Gives nothing unless the node is a reduction, a scan, a dot or a gather, and is better written out.
std::optional<Value> write_out(Builder& builder, const Node& node, TermBudget& budget, const Target& target);

}  // namespace isograd
