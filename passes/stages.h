// Breaks a graph into stages, the pieces of work that fusion groups into kernels, and gives its values buffers.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/graph.h"
#include "passes/plan.h"

namespace isograd {

using StageId = int32_t;

// A stage reads `base` at the window's positions. The window has the stage's shape, and a product's depth after that.
struct Read {
  NodeId base = 0;
  Layout window;
  bool needs_memory = false;
  int64_t indexed_stride = 0;
  int64_t indexed_size = 0;
};

// How a stage depends on an earlier one.
struct Edge {
  enum class Link : uint8_t {
    kMemory,        // Only through a finished buffer.
    kSameElement,   // Element i needs the producer's element i.
    kRowBroadcast,  // Element i needs the producer's element i / row.
  };

  StageId producer = 0;
  Link link = Link::kMemory;
  int64_t row = 0;
  int read = -1;  // Which of the stage's reads this serves; none for an edge that only orders two writes.
};

struct Stage {
  enum class Role : uint8_t {
    kCompute,  // Does what `node`'s op says.
    kPut,      // Copies its one read into a part of a buffer, on behalf of `node`.
    kWrite,    // The same into an input, after all other stages.
    kJoin,     // No work: stands for all the parts of a concatenation, so that each reader needs one edge.
  };

  Role role = Role::kCompute;
  NodeId node = 0;
  Dims shape;
  absl::InlinedVector<Read, 2> reads;
  absl::InlinedVector<Edge, 2> edges;
  BufferId buffer = 0;
  Layout place;  // Where in the buffer its elements go; has the stage's shape.
  bool is_result = false;
  SourceIds sources;
};

struct Stages {
  std::vector<Stage> stages;
  std::vector<Buffer> buffers;
  std::vector<BufferId> buffer_of;  // By node. Constants, iota and views have none.
};

// The graph must have been through `materialise`. Stages come after those that they depend on.
Stages make_stages(const Graph& graph, const Target& target);

// Whether the node reduces along its operand's contiguous axis.
bool is_row_reduction(const Graph& graph, const Node& node);

}  // namespace isograd
