// One piece of a Function, with an LRU cache of the programs that it has been compiled to.
//
// A program is valid only for inputs like those it was lowered for. The cache key is the guard: the back end, and each
// input's type, sizes and strides (runtime/operands.h). It starts as weak as it can be, so that a new learning rate or
// a new offset is a hit, and grows when a lowering shows that it depended on more:
//
//   lowering ...                     so from then on the key also holds ...
//   pinned a number                  that number's value
//   addressed a whole storage        that tensor's offset and its storage's size
//   wrote to an overlapped input     which inputs share memory, and where
//   asked for a tensor's elements    the answer
//
// An answer is known only by running the question, so the cache is then a decision tree. The inputs' key finds the
// compiled question, which is run, and the key with the answer appended finds what comes next:
//
//   key -> count_nonzero(x)      key + [3] -> program for 3 rows      key + [7] -> program for 7 rows
//
// Only a segment's first node may ask. A question from a later one would repeat all the work before it on every call,
// so run() has the Function cut there instead.
//
// Invariant: two calls with equal keys lower to the same graph. When the key grows, the older entries just stop
// matching and age out. Threads share the cache, and hold its lock only to look up and to insert.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/fork_safe.h"
#include "runtime/cutter.h"
#include "runtime/segment_program.h"

namespace isograd {

// Shared by all the segments of a Function.
struct Compilation {
  CompileHook compiler;
  size_t fewest_programs;          // That a segment has room for.
  std::atomic<int64_t> count = 0;  // Of programs, without questions.
};

class Segment {
 public:
  Segment(Piece piece, Compilation& compilation);

  // Reads its inputs from the call's registers, and writes its results there. If a node may not have the value that it
  // asks for, nothing runs, and this returns that node's number in the whole graph: the place to cut.
  std::optional<int> run(CallState& call);

 private:
  using ProgramPointer = std::shared_ptr<const SegmentProgram>;

  struct Entry {
    ProgramPointer program;
    int64_t last_use = 0;
  };

  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  Operands gather(const CallState& call);
  void take_whole(const std::vector<int>& leaves);
  void run(const SegmentProgram& program, const Operands& operands, CallState& call) const;
  [[nodiscard]] ProgramKey key_for(const Operands& operands, const BackendChoice& backend) const;
  ProgramPointer look_up(const ProgramKey& key);
  ProgramPointer find(const Operands& operands, CallState& call);
  ProgramPointer compile(const Operands& operands, CallState& call);
  void insert(const ProgramKey& key, ProgramPointer program);

  const Piece piece_;
  const size_t capacity_;
  Compilation& compilation_;

  Mutex mutex_;
  std::vector<bool> pinned_;  // By leaf: whether any lowering so far has needed its value.
  std::vector<int> whole_;    // The leaves whose whole storage any lowering has needed, in ascending order.
  // Programs and questions, by the bytes of their keys.
  std::unordered_map<std::string, Entry, Hash, std::equal_to<>> programs_;
  int64_t clock_ = 0;  // Counts uses, for the LRU order.
};

}  // namespace isograd
