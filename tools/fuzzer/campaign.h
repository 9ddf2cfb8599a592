// Runs numbered cases through the trials in a child process, and shrinks, shows and saves those that fail.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <limits>
#include <string>
#include <vector>

#include "tools/fuzzer/coverage.h"
#include "tools/fuzzer/isolate.h"
#include "tools/fuzzer/random.h"
#include "tools/fuzzer/trials.h"

namespace isograd::fuzz {

// `turn` counts this generator's cases.
using Generator = std::function<Case(Random& random, int64_t turn, const Announce& announce)>;

struct Campaign {
  std::vector<Generator> generators;  // They take turns.
  std::vector<Trial> trials;
  uint64_t seed = 0;
  int64_t first = 0;
  int64_t count = std::numeric_limits<int64_t>::max();
  double seconds = std::numeric_limits<double>::infinity();
  int max_failures = 5;
  double hang_seconds = 120;     // For one trial of one case.
  double shrink_seconds = 30;    // For one failure.
  std::filesystem::path folder;  // Each failure gets a folder in it; none if it is empty.
};

struct Failure {
  int64_t number = 0;
  std::string trial;
  Verdict verdict;
  Case shrunk;
};

struct Tally {
  int64_t passed = 0;
  std::vector<Failure> failures;
};

// A case depends only on the generators, the seed and its number.
Tally run_campaign(const Campaign& campaign, Coverage& coverage, std::ostream& out);

// Runs every trial in this process, where a debugger sees it. Returns whether all pass.
bool replay(const Case& test, const std::vector<Trial>& trials, std::ostream& out);

}  // namespace isograd::fuzz
