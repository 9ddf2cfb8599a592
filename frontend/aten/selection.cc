#include "frontend/aten/selection.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "frontend/aten/pieces.h"

namespace isograd::aten {
namespace {

// A network of 32 has 191 comparators. With few lines, its lanes would be empty and its compile time wasted.
constexpr int64_t kLongestNetwork = 32;
constexpr int64_t kFewestLinesInNetwork = 64;
// Each minimum is a pass over the row's words, which must stay in L2. With AVX2, a sort's selection costs about as much
// as four of these passes, and for each place as much as a pass over 400 words.
constexpr int64_t kMostMinima = 16;
constexpr int64_t kLongestRowOfMinima = int64_t{1} << 16;
constexpr int64_t kPassesInSelection = 4;
constexpr int64_t kMostWordsInFurtherPasses = 4096;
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

Value by_minima(Value x, int axis, bool descending, int64_t first, int64_t count) {
  const Value words = words_of(x, descending, x.builder().iota({x.size(axis)}, 0));
  std::vector<Value> places;
  Value least = reduce(Op::kMin, words, {axis}, true);
  for (int64_t place = 0; place < first + count; ++place) {
    if (place > 0)
      least = reduce(Op::kMin, select(words > least, words, std::numeric_limits<int64_t>::max()), {axis}, true);
    if (place >= first) places.push_back(least & kIndexMask);
  }
  return concatenate(places, axis);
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
  const int64_t minima = first + count;
  if (axis == x.rank() - 1 && length > kLongestNetwork && length <= kLongestRowOfMinima && minima <= kMostMinima &&
      (minima - kPassesInSelection) * length <= kMostWordsInFurtherPasses)
    return by_minima(x, axis, descending, first, count);
  return by_sorting(x, axis, descending, first, count);
}

}  // namespace isograd::aten
