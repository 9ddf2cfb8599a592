#include "jit/loops/line_sort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>
#include <vector>

#include "jit/run/thread_pool.h"

namespace isograd::jit {
namespace {

constexpr int kWidestDigit = 10;
constexpr int kNarrowestDigit = 4;
constexpr int64_t kFewBuckets = 16;  // One in so many.
constexpr uint64_t kEveryBit = ~uint64_t{0};
// A loop whose stores go where its loads say takes this many elements at a time, and makes their loads first.
constexpr int kBatch = 4;
// A selection keeps this many times the wanted places, and at least so many, before it drops the worst.
constexpr int64_t kCandidatesForEachPlace = 4;
constexpr int64_t kFewestCandidates = 16;

int bits_of(uint64_t value) { return static_cast<int>(std::bit_width(value)); }

// About one bucket for each word.
int digit_width(int64_t count) { return std::clamp(bits_of(count - 1), kNarrowestDigit, kWidestDigit); }

// Each split uses up at least the narrowest digit of the key, and one more may end each packing's bits.
int64_t stacked_counts(int64_t length) { return int64_t{2 * 64 / kNarrowestDigit} << digit_width(length); }

int64_t candidates_for(Places wanted) { return std::max(kFewestCandidates, kCandidatesForEachPlace * wanted.end); }

struct Bounds {
  int64_t low = std::numeric_limits<int64_t>::max();
  int64_t high = std::numeric_limits<int64_t>::min();

  void include(const Bounds& other) { low = std::min(low, other.low), high = std::max(high, other.high); }
  [[nodiscard]] int unused_bits() const {
    return std::countl_zero(static_cast<uint64_t>(high) - static_cast<uint64_t>(low));
  }
};

// How keys within some bounds become words.
class Packing {
 public:
  Packing(const Bounds& bounds, int64_t length) : low_(bounds.low), index_mask_(std::bit_ceil<uint64_t>(length) - 1) {
    const int unused_bits = bounds.unused_bits();
    scale_ = unused_bits == 64 ? 0 : uint64_t{1} << unused_bits;
    is_whole_ = unused_bits >= index_bits();
  }

  [[nodiscard]] uint64_t word(int64_t key, int64_t index) const {
    return ((static_cast<uint64_t>(key) - low_) * scale_ & ~index_mask_) | static_cast<uint64_t>(index);
  }
  [[nodiscard]] int64_t index(uint64_t word) const { return static_cast<int64_t>(word & index_mask_); }
  // Whether words that differ in these bits tie.
  [[nodiscard]] bool is_tie(uint64_t differences) const { return differences <= index_mask_; }
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  [[nodiscard]] int index_bits() const { return bits_of(index_mask_); }

 private:
  uint64_t low_;
  uint64_t index_mask_;
  uint64_t scale_;  // Moves a key's highest bit to the word's.
  bool is_whole_;
};

// Which bucket a word falls in. It takes no bit of the index, so words that tie stay together.
class Digit {
 public:
  Digit(uint64_t differences, int64_t count, const Packing& packing)
      : shift_(std::max(bits_of(differences) - digit_width(count), packing.index_bits())),
        last_((uint64_t{1} << std::max(bits_of(differences) - shift_, 0)) - 1) {}

  uint64_t operator()(uint64_t word) const { return word >> shift_ & last_; }
  [[nodiscard]] int64_t buckets() const { return static_cast<int64_t>(last_) + 1; }

 private:
  int shift_;
  uint64_t last_;
};

// These take a function from a number in the range to an index, or to a word.
template <typename Indices>
Bounds bounds_of(Line<const int64_t> keys, Indices index_at, Places range) {
  Bounds bounds;
  const auto include = [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) bounds.include({keys[index_at(i)], keys[index_at(i)]});
  };
  // Keys that differ in their highest bit need no closer bounds, and a few random ones show that.
  const int64_t sampled = std::min(range.end, range.begin + LineSort::kLongestInsertion);
  include(range.begin, sampled);
  if (sampled < range.end && bounds.unused_bits() == 0) return {.low = Bounds().high, .high = Bounds().low};
  include(sampled, range.end);
  return bounds;
}

// Calls visit(first, std::integer_sequence<int, 0, 1, ...>) on batches that cover the range.
template <typename Visit>
void for_each_batch(Places range, Visit visit) {
  int64_t first = range.begin;
  for (; first + kBatch <= range.end; first += kBatch) visit(first, std::make_integer_sequence<int, kBatch>());
  for (; first < range.end; ++first) visit(first, std::integer_sequence<int, 0>());
}

template <typename Words>
void count_digits(Words word_at, Places range, Digit digit, uint64_t* counts) {
  std::fill_n(counts, digit.buckets(), 0);
  for_each_batch(range, [=]<int... kEach>(int64_t first, std::integer_sequence<int, kEach...>) {
    const std::array buckets = {digit(word_at(first + kEach))...};
    (++counts[buckets[kEach]], ...);
  });
}

// The buckets that hold the wanted places, given where each starts.
Places wanted_buckets(const uint64_t* starts, Digit digit, Places wanted) {
  const auto starting_before = [&](int64_t place) {
    return std::lower_bound(starts, starts + digit.buckets(), static_cast<uint64_t>(place)) - starts;
  };
  return {starting_before(std::max<int64_t>(wanted.begin, 0) + 1) - 1, starting_before(wanted.end)};
}

// Deals the words of the given buckets. `places` holds where each of those starts, and afterwards where it ends.
template <typename Words>
void deal(Words word_at, Places range, Digit digit, Places buckets, uint64_t* places, uint64_t* to) {
  // A branch pays only if it is seldom taken.
  if (buckets.size() <= digit.buckets() / kFewBuckets) {
    for (int64_t i = range.begin; i < range.end; ++i) {
      const uint64_t word = word_at(i);
      if (std::cmp_less(digit(word) - buckets.begin, buckets.size())) to[places[digit(word)]++] = word;
    }
    return;
  }
  for_each_batch(range, [=]<int... kEach>(int64_t first, std::integer_sequence<int, kEach...>) {
    const std::array words = {word_at(first + kEach)...};
    const std::array own = {places[digit(words[kEach])]++...};
    ((to[own[kEach]] = words[kEach]), ...);
  });
}

// With std::max beside the std::min, g++ makes a branch, which is mispredicted.
void put_in_order(uint64_t& low, uint64_t& high) {
  const uint64_t lower = std::min(low, high);
  high += low - lower;
  low = lower;
}

// The three highest words so far stay in registers, so only a word that belongs before all of them takes a branch.
void insertion_sort(uint64_t* words, int64_t count) {
  const auto insert = [&](uint64_t word, int64_t place) {
    for (; place > 0 && words[place - 1] > word; --place) words[place] = words[place - 1];
    words[place] = word;
  };
  if (count < 3) {
    if (count == 2) put_in_order(words[0], words[1]);
    return;
  }
  uint64_t third = words[0];
  uint64_t second = words[1];
  uint64_t first = words[2];
  put_in_order(third, second);
  put_in_order(second, first);
  put_in_order(third, second);
  for (int64_t i = 3; i < count; ++i) {
    uint64_t word = words[i];
    put_in_order(word, first);
    put_in_order(word, second);
    put_in_order(word, third);
    insert(word, i - 3);
  }
  words[count - 3] = third;
  words[count - 2] = second;
  words[count - 1] = first;
}

// Some words, the places of the line that they will take, and as many spare ones. Sorting overwrites both.
struct Run {
  uint64_t* words;
  uint64_t* spare;
  Places places;
  bool shares_spare = false;

  // All parts of a long run share the first spare words, which stay in cache.
  [[nodiscard]] Run part(int64_t begin, int64_t end) const {
    return {words + begin, shares_spare ? spare : spare + begin, {places.begin + begin, places.begin + end}};
  }
};

// `counts` is a stack, with room for the buckets of nested splits.
class Sorter {
 public:
  Sorter(const LineSort& line, const Packing& packing) : line_(line), packing_(packing) {}

  // The indices ascend wherever their keys are equal. They may be read from the run's spare words.
  template <typename Indices>
  static void sort_keys(const LineSort& line, Indices index_at, Run run, uint64_t* counts) {
    const Packing packing(bounds_of(line.keys, index_at, {0, run.places.size()}), line.length);
    const auto word_at = [=, keys = line.keys](int64_t i) { return packing.word(keys[index_at(i)], index_at(i)); };
    Sorter(line, packing).split(word_at, kEveryBit, run, counts);
  }

  void sort_words(Run run, uint64_t* counts) const {
    if (!is_wanted(run.places)) return;
    uint64_t differences = 0;
    for (int64_t i = 1; i < run.places.size(); ++i) differences |= run.words[i] ^ run.words[0];
    if (packing_.is_tie(differences)) {
      write(run, counts);
      return;
    }
    split([words = run.words](int64_t i) { return words[i]; }, differences, {run.spare, run.words, run.places}, counts);
  }

 private:
  [[nodiscard]] bool is_wanted(Places places) const {
    return places.end > line_.wanted.begin && places.begin < line_.wanted.end;
  }

  // Deals the words into the run.
  template <typename Words>
  void split(Words word_at, uint64_t differences, Run run, uint64_t* counts) const {
    const int64_t size = run.places.size();
    if (size <= LineSort::kLongestInsertion) {
      for (int64_t i = 0; i < size; ++i) run.words[i] = word_at(i);
      finish(run, counts);
      return;
    }
    const Digit digit(differences, size, packing_);
    count_digits(word_at, {0, size}, digit, counts);
    uint64_t longer = 0;  // Has its sign set if some bucket is too long for insertion.
    for (uint64_t start = 0; uint64_t& count : std::span(counts, digit.buckets())) {
      longer |= LineSort::kLongestInsertion - count;
      start += std::exchange(count, start);
    }
    const Places buckets =
        wanted_buckets(counts, digit, {line_.wanted.begin - run.places.begin, line_.wanted.end - run.places.begin});
    auto unsorted = static_cast<int64_t>(counts[buckets.begin]);
    deal(word_at, {0, size}, digit, buckets, counts, run.words);
    // Short buckets that are neighbours share one insertion sort, in which no word leaves its bucket.
    uint64_t* const deeper = counts + digit.buckets();
    for (int64_t bucket = buckets.begin, start = unsorted; static_cast<int64_t>(longer) < 0 && bucket < buckets.end;
         ++bucket) {
      const auto end = static_cast<int64_t>(counts[bucket]);
      if (end - start > LineSort::kLongestInsertion) {
        finish(run.part(unsorted, start), deeper);
        sort_words(run.part(start, end), deeper);
        unsorted = end;
      }
      start = end;
    }
    finish(run.part(unsorted, static_cast<int64_t>(counts[buckets.end - 1])), deeper);
  }

  void finish(Run run, uint64_t* counts) const {
    if (!is_wanted(run.places)) return;
    insertion_sort(run.words, run.places.size());
    write(run, counts);
  }

  // The words are in order. They may lie in the result's own places.
  void write(Run run, uint64_t* counts) const {
    const Packing packing = packing_;
    const int64_t size = run.places.size();
    const Line<int64_t> order{&line_.order[run.places.begin], line_.order.stride};
    const uint64_t* const words = run.words;
    if (packing.is_whole()) {
      for (int64_t i = 0; i < size; ++i) order[i] = packing.index(words[i]);
      return;
    }
    for (int64_t first = 0; first < size;) {
      for (; first + 1 < size && !packing.is_tie(words[first] ^ words[first + 1]); ++first)
        order[first] = packing.index(words[first]);
      if (first + 1 == size) {
        order[first] = packing.index(words[first]);
        return;
      }
      int64_t end = first + 2;
      while (end < size && packing.is_tie(words[end] ^ words[first])) ++end;
      if (const Run tied = run.part(first, end); is_wanted(tied.places))
        sort_keys(
            line_, [=](int64_t i) { return packing.index(tied.words[i]); }, {tied.spare, tied.words, tied.places},
            counts);
      first = end;
    }
  }

  const LineSort& line_;
  Packing packing_;
};

// Keeps the indices of the keys that are below the worst wanted one so far. Whenever they fill their room, it sorts
// them and drops all but the wanted ones.
void select(const LineSort& line, uint64_t* memory) {
  const int64_t room = candidates_for(line.wanted);
  uint64_t* const candidates = memory;
  const Line<const int64_t> keys = line.keys;
  const int64_t length = line.length;
  LineSort best = line;
  best.wanted.begin = 0;
  int64_t next = 0;
  for (; next < room; ++next) candidates[next] = next;
  for (int64_t count = room;;) {
    Sorter::sort_keys(
        best, [=](int64_t i) { return static_cast<int64_t>(candidates[i]); }, {memory + room, candidates, {0, count}},
        memory + 2 * room);
    if (next == length) return;
    for (count = 0; count < best.wanted.end; ++count) candidates[count] = line.order[count];
    const int64_t worst = keys[line.order[count - 1]];
    const auto consider = [&]<int... kEach>(int64_t first, std::integer_sequence<int, kEach...>) {
      const std::array is_better = {int64_t{keys[first + kEach] < worst}...};
      ((candidates[count] = first + kEach, count += is_better[kEach]), ...);
    };
    for (int64_t end = 0; next < length && count + kBatch <= room; next = end) {
      end = std::min(length, next + (room - count) / kBatch * kBatch);
      for_each_batch({next, end}, consider);
    }
  }
}

// A contiguous result holds the words itself.
int64_t room_for_words(const LineSort& line) { return checked_mul(line.order.stride == 1 ? 1 : 2, line.length); }

Run whole_run(const LineSort& line, uint64_t* memory) {
  return {line.order.stride == 1 ? reinterpret_cast<uint64_t*>(line.order.first) : memory + line.length,
          memory,
          {0, line.length}};
}

}  // namespace

bool LineSort::selects() const { return 2 * candidates_for(wanted) <= length; }

int64_t LineSort::own_words(bool is_together) const {
  if (selects()) return 2 * candidates_for(wanted) + stacked_counts(candidates_for(wanted));
  return (is_together ? 0 : room_for_words(*this)) + stacked_counts(length);
}

int64_t LineSort::shared_words(int threads) const {
  return room_for_words(*this) + (int64_t{threads} << digit_width(length));
}

void LineSort::run(uint64_t* memory) const {
  if (selects()) {
    select(*this, memory);
    return;
  }
  Run whole = whole_run(*this, memory);
  whole.shares_spare = true;
  Sorter::sort_keys(*this, std::identity(), whole, memory + room_for_words(*this));
}

void LineSort::run_together(std::span<uint64_t* const> own_memory, uint64_t* shared_memory) const {
  const auto threads = static_cast<int>(own_memory.size());
  const Run whole = whole_run(*this, shared_memory);
  const auto counts_of = [&](int64_t piece) {
    return shared_memory + room_for_words(*this) + (piece << digit_width(length));
  };
  const auto for_each_piece = [&](const auto& work) {
    parallel_for(threads, threads, [&](int64_t piece, int) {
      const auto [begin, end] = piece_of(length, 1, threads, piece);
      work(piece, Places{begin, end});
    });
  };
  std::vector<Bounds> bounds(threads);
  for_each_piece([&](int64_t piece, Places range) { bounds[piece] = bounds_of(keys, std::identity(), range); });
  for (const Bounds& each : bounds) bounds[0].include(each);
  const Packing packing(bounds[0], length);
  const Digit digit(kEveryBit, length, packing);
  const auto word_at = [packing, line = keys](int64_t i) { return packing.word(line[i], i); };
  for_each_piece([&](int64_t piece, Places range) { count_digits(word_at, range, digit, counts_of(piece)); });
  uint64_t start = 0;
  for (int64_t bucket = 0; bucket < digit.buckets(); ++bucket) {
    for (int64_t piece = 0; piece < threads; ++piece) start += std::exchange(counts_of(piece)[bucket], start);
  }
  const Places buckets = wanted_buckets(counts_of(0), digit, wanted);
  const uint64_t first = counts_of(0)[buckets.begin];
  for_each_piece(
      [&](int64_t piece, Places range) { deal(word_at, range, digit, buckets, counts_of(piece), whole.words); });
  const uint64_t* const ends = counts_of(threads - 1) + buckets.begin;
  const auto part_of = [&](int64_t bucket) {
    return whole.part(static_cast<int64_t>(bucket == 0 ? first : ends[bucket - 1]), static_cast<int64_t>(ends[bucket]));
  };
  int64_t longest = 0;
  for (int64_t bucket = 0; bucket < buckets.size(); ++bucket)
    longest = std::max(longest, part_of(bucket).places.size());
  parallel_for(threads, buckets.size(), [&](int64_t bucket, int thread) {
    Run own = part_of(bucket);
    // If there is room, all of a thread's buckets use the same spare words, which stay in its cache.
    if (longest <= length / threads) own.spare = whole.spare + thread * longest;
    Sorter(*this, packing).sort_words(own, own_memory[thread]);
  });
}

}  // namespace isograd::jit
