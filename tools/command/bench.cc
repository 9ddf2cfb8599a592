#include "tools/command/bench.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/program.h"

namespace isograd {
namespace {

using Clock = std::chrono::steady_clock;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

class Repeater {
 public:
  Repeater(const Program& program, const Graph& graph, Storages inputs)
      : program_(program), inputs_(std::move(inputs)) {
    for (const int input : written_inputs(graph)) originals_.emplace_back(input, copy_of(*inputs_[input]));
  }

  // The time of each call.
  std::vector<double> repeat(double seconds, size_t least) {
    constexpr size_t kMaxRuns = 4'000'000;
    std::vector<double> times;
    const auto begin = Clock::now();
    while (times.size() < least || (times.size() < kMaxRuns && milliseconds_since(begin) < 1000 * seconds)) {
      const auto start = Clock::now();
      std::ignore = program_.call(inputs_);
      times.push_back(milliseconds_since(start));
      for (const auto& [input, original] : originals_)
        std::memcpy(inputs_[input]->data(), original->data(), original->bytes());
    }
    return times;
  }

 private:
  const Program& program_;
  Storages inputs_;
  std::vector<std::pair<int, std::shared_ptr<Storage>>> originals_;
};

}  // namespace

Timings time_case(const Case& source, const BackendChoice& choice, double seconds) {
  const auto start = Clock::now();
  const LoweredCase lowered = lower_case(source);
  const Program program(lowered.lowered, choice);
  const double compile_ms = milliseconds_since(start);

  Repeater repeater(program, lowered.lowered.graph, case_inputs(source, lowered));
  repeater.repeat(seconds / 5, 2);
  std::vector<double> times = repeater.repeat(seconds, 5);
  std::ranges::sort(times);
  return {compile_ms, (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2, times.front(), std::ssize(times)};
}

}  // namespace isograd
