#include "passes/schedule.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace isograd {
namespace {

using ::testing::ElementsAre;

TEST(Schedule, MakesValuesWhenTheyAreNeeded) {
  // Three large values come first, and a chain then takes them in one at a time.
  const std::vector<Job> jobs = {{{}, {0}}, {{}, {1}}, {{}, {2}}, {{0}, {0, 3}}, {{1, 3}, {1, 3, 4}}, {{2, 4}, {2, 4}}};
  const std::vector<int64_t> bytes = {100, 100, 100, 1, 1};
  EXPECT_EQ(peak_bytes(jobs, bytes, {0, 1, 2, 3, 4, 5}), 301);
  EXPECT_THAT(schedule(jobs, bytes), ElementsAre(0, 3, 1, 4, 2, 5));
}

TEST(Schedule, IsValidAndNeverWorseThanTheGivenOrder) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::vector<Job> jobs(1 + random() % 20);
    std::vector<int64_t> bytes;
    for (int job = 0; job < std::ssize(jobs); ++job) {
      for (int need = 0; need < job; ++need) {
        if (random() % 5 == 0) jobs[job].needs.push_back(need);
      }
      jobs[job].buffers = jobs[job].needs;
      jobs[job].buffers.push_back(job);
      bytes.push_back(static_cast<int64_t>(random() % 100));
    }
    const std::vector<int> order = schedule(jobs, bytes);
    std::vector<int> given(jobs.size());
    std::iota(given.begin(), given.end(), 0);
    ASSERT_TRUE(std::ranges::is_permutation(order, given));
    EXPECT_LE(peak_bytes(jobs, bytes, order), peak_bytes(jobs, bytes, given));
    for (auto job = order.begin(); job != order.end(); ++job) {
      for (const int need : jobs[*job].needs) EXPECT_LT(std::ranges::find(order, need), job);
    }
  }
}

}  // namespace
}  // namespace isograd
