#include "frontend/aten/selection.h"

#include <algorithm>
#include <limits>
#include <tuple>
#include <vector>

#include "frontend/aten/pieces.h"

namespace isograd::aten {
namespace {

// A network of 32 has 191 comparators. With few lines, its lanes would be empty and its compile time wasted.
constexpr int64_t kLongestNetwork = 32;
constexpr int64_t kFewestLinesInNetwork = 64;
// These bound the size of the formula. A row of words should also stay in L2.
constexpr int64_t kMostMinima = 32;
constexpr int64_t kLargestGroup = 32;
constexpr int64_t kLongestRowOfMinima = int64_t{1} << 16;
// Costs with AVX2, in words that a minimum passes over. AVX-512 takes a third of the time for those.
constexpr int64_t kCostOfMinimum = 70;
constexpr int64_t kCostOfGatheredWord = 8;
constexpr int64_t kCostOfKeyInSort = 4;
constexpr int64_t kCostOfPlaceInSort = 500;

constexpr int64_t kNoWord = std::numeric_limits<int64_t>::max();
constexpr int64_t kIndexMask = 0xffffffff;

Value words_of(Value x, bool descending, Operand index) { return (sort_key(x, descending) << 32) | index; }

// Batcher's merge exchange. Comparators that the wanted places do not need are dead code.
Value by_network(Value x, int axis, bool descending, int64_t first, int64_t count) {
  const int64_t length = x.size(axis);
  std::vector<Value> words(length);
  for (int64_t i = 0; i < length; ++i) words[i] = words_of(slice(x, axis, i, 1), descending, i);
  for (int64_t run = 1; run < length; run *= 2) {
    for (int64_t gap = run; gap > 0; gap /= 2) {
      for (int64_t low = gap % run; low + gap < length; ++low) {
        const int64_t high = low + gap;
        if (((low - gap % run) & gap) != 0 || low / (2 * run) != high / (2 * run)) continue;
        const Value lower = minimum(words[low], words[high]);
        words[high] = maximum(words[low], words[high]);
        words[low] = lower;
      }
    }
  }
  std::vector<Value> places(count);
  for (int64_t i = 0; i < count; ++i) places[i] = words[first + i] & kIndexMask;
  return concatenate(places, axis);
}

// The indices of each row's least words.
std::vector<Value> least_of(Value words, int64_t count) {
  const int axis = words.rank() - 1;
  std::vector<Value> indices(count);
  Value least;
  for (int64_t i = 0; i < count; ++i) {
    least = reduce(Op::kMin, i == 0 ? words : select(words > least, words, kNoWord), {axis}, true);
    indices[i] = least & kIndexMask;
  }
  return indices;
}

// A row is cut into `size` runs, and a group has one element of each. The last run ends where the row does, and leaves
// out what it shares with the one before.
std::vector<Value> by_minima(Value x, bool descending, int64_t count, int64_t size) {
  Builder& builder = x.builder();
  const int axis = x.rank() - 1;
  const int64_t length = x.size(axis);
  const int64_t groups = ceil_div(length, size);
  const int64_t last_start = length - groups;
  const int64_t last_own = (size - 1) * groups;
  const Value column = builder.iota({groups}, 0);
  Value best;
  for (int64_t run = 0; run < size; ++run) {
    const int64_t start = std::min(run * groups, last_start);
    Value words = words_of(slice(x, axis, start, groups), descending, column) + start;
    if (start < run * groups) words = select(column >= last_own - start, words, kNoWord);
    best = run == 0 ? words : minimum(best, words);
  }
  std::vector<Value> found = least_of(best, count);
  if (size == 1) return found;

  const Value turn = builder.iota({count * size}, 0);
  Value group;
  for (int64_t i = 0; i < count; ++i) {
    const Value own = select(found[i] >= last_own, found[i] - last_start, found[i] % groups);
    group = i == 0 ? own : select(turn >= i * size, own, group);
  }
  const Value own_start = turn % size * groups;
  const Value index = group + minimum(own_start, last_start);
  return least_of(select(index >= own_start, words_of(gather(x, index, axis), descending, index), kNoWord), count);
}

// The size of groups at which successive minima cost the least, or 0 if a sort's selection costs less still.
int64_t best_group_size(int64_t length, int64_t minima) {
  int64_t best = 0;
  int64_t lowest = length * kCostOfKeyInSort + minima * kCostOfPlaceInSort;
  for (int64_t size = 1; size <= kLargestGroup; ++size) {
    const int64_t groups = ceil_div(length, size);
    if (groups < std::max(minima, size)) break;
    if (groups > kLongestRowOfMinima && size < kLargestGroup) continue;
    const int64_t again = size == 1 ? 0 : minima * (size * (minima + kCostOfGatheredWord) + kCostOfMinimum);
    const int64_t cost = length + minima * (groups + kCostOfMinimum) + again;
    if (cost < lowest) std::tie(best, lowest) = std::pair(size, cost);
  }
  return best;
}

// A slice of the order lets a back end select those places, and not sort the rest.
Value by_sorting(Value x, int axis, bool descending, int64_t first, int64_t count) {
  // Keys and their order take 16 bytes for each element. Where most places are kept, the result itself takes as much.
  constexpr int64_t kMostPieces = 32;
  return by_lines(x, axis, count <= x.size(axis) / 2 ? kMostPieces : 1,
                  [&](Value lines) { return slice(argsort(lines, axis, descending), axis, first, count); });
}

}  // namespace

Value places_in_order(Value x, int axis, bool descending, int64_t first, int64_t count) {
  const int64_t length = x.size(axis);
  if (byte_size(x.dtype()) > 4 || x.count() == 0 || count == 0) return by_sorting(x, axis, descending, first, count);
  if (length <= kLongestNetwork && x.count() / length >= kFewestLinesInNetwork)
    return by_network(x, axis, descending, first, count);
  const bool has_rows = axis == x.rank() - 1 && length > kLongestNetwork && length <= kIndexMask;
  const int64_t size = has_rows && first + count <= kMostMinima ? best_group_size(length, first + count) : 0;
  if (size == 0) return by_sorting(x, axis, descending, first, count);
  const std::vector<Value> places = by_minima(x, descending, first + count, size);
  return concatenate({places.begin() + first, places.end()}, axis);
}

}  // namespace isograd::aten
