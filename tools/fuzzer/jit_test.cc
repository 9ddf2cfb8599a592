// A short run of the JIT's trials. It links neither CUDA nor the tape, and so is quick to build for another processor.
#include <gmock/gmock.h>

#include <filesystem>
#include <iostream>
#include <sstream>

#include "tools/fuzzer/campaign.h"
#include "tools/fuzzer/case_files.h"
#include "tools/fuzzer/jit_trials.h"
#include "tools/fuzzer/primitive_case.h"

namespace isograd::fuzz {
namespace {

std::vector<Trial> all_trials() {
  std::vector<Trial> trials = reference_trials();
  for (const jit::Isa isa : jit::available_isas()) {
    std::ranges::move(jit_trials(isa), std::back_inserter(trials));
  }
  return trials;
}

TEST(Jit, AgreesWithTheInterpreterOnSeededGraphs) {
  constexpr int64_t kCount = 250;
  const Generator primitive = [](Random& random, int64_t, const Announce&) { return random_primitive_case(random); };
  Coverage coverage({}, {});
  const Campaign campaign{.generators = {primitive}, .trials = all_trials(), .seed = 2, .count = kCount};
  EXPECT_EQ(run_campaign(campaign, coverage, std::cout).passed, kCount);
}

TEST(Jit, PassesTheSavedCases) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator("testdata/fuzz")) {
    if (!entry.is_directory()) continue;
    std::ostringstream log;
    EXPECT_TRUE(replay(load_case(entry.path()), all_trials(), log)) << entry.path() << "\n" << log.str();
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace isograd::fuzz
