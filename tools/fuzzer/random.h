// The fuzzer's source of choices: the same on every machine, and cheap to seed for each case.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <utility>

namespace isograd::fuzz {

class Random {
 public:
  Random(uint64_t seed, uint64_t stream) : state_(seed) {
    state_ = bits() ^ stream;
    state_ = bits();
  }

  // SplitMix64.
  uint64_t bits() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
  }

  // The bound is positive, and the range holds both ends.
  template <typename Int>
  Int below(Int bound) {
    return static_cast<Int>(bits() % static_cast<uint64_t>(bound));
  }
  int64_t between(int64_t low, int64_t high) { return low + below(high - low + 1); }
  bool percent(int chance) { return below(100) < chance; }
  // In [0, 1).
  double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  template <typename Range>
  auto pick(const Range& choices) {
    return choices[below(std::size(choices))];
  }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  // Picks from entries that have a `weight`.
  template <typename Range>
  const auto& pick_weighted(const Range& choices) {
    int total = 0;
    for (const auto& choice : choices) total += choice.weight;
    auto choice = std::begin(choices);
    for (int left = below(total); left >= choice->weight; ++choice) left -= choice->weight;
    return *choice;
  }

  template <typename Range>
  Range shuffled(Range items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
    return items;
  }

 private:
  uint64_t state_;
};

}  // namespace isograd::fuzz
