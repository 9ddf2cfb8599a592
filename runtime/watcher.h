// What a function tells a debugging aid about one call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ir/captured.h"
#include "runtime/datum.h"

namespace isograd {

// A call runs in parts, which the host's calls separate. Each part depends only on its inputs and its random keys.
class Watcher {
 public:
  struct Part {
    const CapturedGraph& graph;        // Its input nodes come first.
    std::span<const int> whole_nodes;  // For each of those nodes, its number in the function's graph.
    int number;                        // From 1, or 0 for a function's only part.
  };

  struct Access {
    const std::byte* start;  // Somewhere in a tensor's storage.
    DType dtype;
    bool reads;
    bool writes;
  };

  virtual ~Watcher() = default;

  // Takes a value for each input node. The part's graph lives as long as the function.
  virtual void begin(const Part& part, Data inputs) = 0;
  // Comes before each program that the part runs.
  virtual void will_access(std::span<const Access> accesses) = 0;
  virtual void drew(uint64_t random_key) = 0;
  // Takes a value for each of the part's results. An exception skips it.
  virtual void end(Data results) = 0;
};

}  // namespace isograd
