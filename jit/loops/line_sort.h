// Sorts one line of keys stably, and only as far as the places that later kernels read.
//
// It is a radix sort from the most significant digit, of *words*: a key's leading bits above its index. Words are all
// different, and their order is the stable one. A split deals a range of words into buckets, and only the buckets that
// hold wanted places are split further. Each digit starts at the highest bit in which the range's words differ, so
// floats that share an exponent waste no pass. Short buckets are sorted by insertion. Keys of 32 bits fit a word whole.
// Wider ones lose their last bits, so a run of words that tie is sorted again, from its keys.
//
// It only compares integers, so it is plain C++ and the same on every processor.
#pragma once

#include <cstdint>
#include <span>

#include "passes/plan.h"

namespace isograd::jit {

// A line of a dense array.
template <typename Element>
struct Line {
  Element* first;
  int64_t stride;

  Element& operator[](int64_t index) const { return first[index * stride]; }
};

struct LineSort {
  // Up to this length a line is sorted by insertion alone.
  static constexpr int64_t kLongestInsertion = 16;

  Line<const int64_t> keys;
  Line<int64_t> order;  // The result. Its places that are not wanted may get any value.
  int64_t length;
  Places wanted;

  // Whether so few of the first places are wanted that it selects their keys in one pass, and sorts only those.
  [[nodiscard]] bool selects() const;

  // In words, of each thread's own memory and of what the threads of `run_together` share.
  [[nodiscard]] int64_t own_words(bool is_together) const;
  [[nodiscard]] int64_t shared_words(int threads) const;

  void run(uint64_t* memory) const;
  // Each thread deals its own piece of the line into the first buckets, and then takes whole buckets.
  void run_together(std::span<uint64_t* const> own_memory, uint64_t* shared_memory) const;
};

}  // namespace isograd::jit
