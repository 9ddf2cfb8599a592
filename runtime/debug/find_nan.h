// Finds where the NaNs and infinities in a call's results began.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/debug/replay.h"

namespace isograd::debug {

struct Finding {
  std::string message;  // With its file, line, node and origin.
  bool is_fault;        // Or else it is an infinity that an input or a literal gave.
};

// Takes the keys of the results to explain, each with its name for the user. Gives the first cause of each, faults
// first and in program order, up to `most` different ones.
std::vector<Finding> find_nan(const Replay& replay, const std::map<std::string, std::string>& results, int most);

}  // namespace isograd::debug
