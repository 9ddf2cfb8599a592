// Parts of a graph, which must give the same bits alone as they do in the whole.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/graph.h"

namespace isograd::fuzz {

// The first half's outputs follow the original inputs as the second half's. Only the second writes and checks.
struct Halves {
  Graph first;
  Graph second;
};

Halves cut_in_two(const Graph& graph);

// A graph with the same inputs, whose outputs are one row of some of the original's.
struct SingleRow {
  Graph graph;
  int64_t row = 0;
  std::vector<int> outputs;  // Their numbers in the original; none if no output has several rows.
};

// Every node that treats rows apart works on that one row alone.
SingleRow single_row(const Graph& graph);

}  // namespace isograd::fuzz
