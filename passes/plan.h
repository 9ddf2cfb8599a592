// The plan: kernels in the order that they run, and their buffers. All compiled back ends take the same one.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "ir/graph.h"
#include "passes/shortcuts.h"

namespace isograd {

// The arithmetic's `sum` keeps this many partial sums for each chunk of its terms; `dot` keeps one.
inline constexpr int kPartialSums = 32;
inline constexpr int64_t kSumChunk = 1024;
inline constexpr int64_t kDotChunk = 256;

// Up to this many rows, a target that streams factors reads a transposed factor without packing it.
inline constexpr int64_t kMostStreamedRows = 8;

// How a back end wants a large matrix to be run by blocks. See passes/loops/loop.h.
struct LoopTarget {
  int64_t least_elements = int64_t{1} << 16;  // A smaller matrix is stored whole.
  int64_t block_side = kDotChunk;             // A power of two, from kDotChunk to kSumChunk.
  int64_t block_elements = 0;                 // A block grows to this size, first along the batch and then the rows.
  bool keeps_blocks = true;                   // Whether storing a row of blocks is cheaper than computing it twice.
  int threads = 1;
};

// How a back end multiplies integers. See integer_products.cc.
struct IntegerTarget {
  enum class Bytes : uint8_t {
    kSlow,       // Pairs of i16 are faster.
    kSigned,     // i8 by i8.
    kOneSigned,  // u8 by i8.
  };

  Bytes bytes = Bytes::kSlow;
  bool has_pairs = true;  // Otherwise an i16 is best split into bytes.
  int depth_bytes = 4;    // A factor's depth, and the distance between its rows, must be multiples of this.
};

// A product of i16 adds so many terms in an i32 before it widens their total.
inline constexpr int64_t kTermsInPairChunk = 2 * kDotChunk;

// What the planner needs to know of a back end.
struct Target {
  int vector_bytes = 32;
  // The longest row that a kernel may pass over more than once.
  int64_t longest_cached_row = int64_t{1} << 17;
  int most_nodes_in_kernel = 2048;
  // Whether copying an array into another order is much faster than reading it with strided lanes.
  bool transposes_fast = false;
  // Whether a product of few rows reads its large factor as it lies, whether transposed or in a half type.
  bool streams_factors = false;
  // Whether every product reads factors of a half type as they lie, on both sides.
  bool converts_factors = false;
  // Whether a row kernel spends a whole vector on each value that it computes once a row, where a map fills its lanes.
  bool spends_vector_on_row = false;
  // So many stores of one kernel that lie side by side are shuffled into whole vectors.
  int64_t most_interleaved = 0;
  IntegerTarget integers;
  LoopTarget loops;
  Shortcuts* taken = nullptr;  // If given, learns which ones the planner takes.

  void note(Shortcut shortcut) const {
    if (taken != nullptr) taken->set(static_cast<size_t>(shortcut));
  }
};

using BufferId = int32_t;

struct Buffer {
  enum class Home : uint8_t {
    kArena,  // The one region that intermediates share.
    kInput,
    kOutput,
    kCheck,
    kBlock,  // Memory of its own, for a large intermediate. Only `separate_large_buffers` gives this home.
  };

  Home home = Home::kArena;
  int index = 0;       // Which of the homes of that kind. There is one arena, so it has 0.
  int64_t offset = 0;  // In bytes, from the start of its home.
  int64_t bytes = 0;
};

// The element for index i of a kernel's shape is at offset + sum(i[d] * strides[d]) of the buffer in `slot`.
struct Access {
  static constexpr int kNoSlot = -1;

  int slot = kNoSlot;
  DType dtype = DType::kF32;
  Dims strides;
  int64_t offset = 0;
  // A gather or scatter adds its index times this stride, where the index is in [0, indexed_size).
  int64_t indexed_stride = 0;
  int64_t indexed_size = 0;

  std::strong_ordering operator<=>(const Access&) const = default;
};

using StepId = int32_t;
inline constexpr StepId kNoStep = -1;

// One scalar operation of a kernel's body. Besides constants and ops of class kElementwise, there are:
//   kInput   loads `access`;
//   kIota    is the position that `access` stands for;
//   kGather  loads `access` at the index operands[0];
//   kReduce  joins operands[0] with `combiner` along the kernel's last axis;
//   kDot     is the kernel's product.
// Arithmetic may give any NaN: the body says kQuiet wherever the bits of one matter.
struct Step {
  Op op = Op::kConstant;
  DType dtype = DType::kF32;
  Op combiner = Op::kCopy;
  std::array<StepId, 3> operands = {kNoStep, kNoStep, kNoStep};
  int access = -1;
  Bits constant = 0;

  bool operator==(const Step&) const = default;
};

// With a combiner, the kernel's kind says how values join along its axis, and the back end quiets what they give.
struct Store {
  int access = 0;
  StepId value = kNoStep;
  Op combiner = Op::kCopy;
  StepId index = kNoStep;  // Of a scatter.
};

enum class KernelKind : uint8_t {
  kMap,      // Elements are independent.
  kRow,      // Has kReduce steps; rows are independent.
  kReduce,   // Stores with a combiner reduce along `axis`, which is not the last. May have kReduce steps too.
  kProduct,  // Has one kDot step, of `factors` over `depth`.
  kScan,     // The store with a combiner scans along `axis`, or rotates along it if that combiner is kHadamard.
  kScatter,  // The store with an index goes in order along `axis`.
  kSort,     // No body: the order along `axis` of the keys at accesses[0] goes to accesses[1].
  kLoop,     // No body: runs the plan's `loop` on the arrays that start at its accesses. The stores name its results.
  kRepeat,   // The same for the plan's repeat number `loop`, whose body has those arrays as its inputs.
};

inline constexpr int kKernelKindCount = static_cast<int>(KernelKind::kRepeat) + 1;

// Whether such a kernel has plans in place of a body.
constexpr bool runs_plans(KernelKind kind) { return kind == KernelKind::kLoop || kind == KernelKind::kRepeat; }

// A range along an axis.
struct Places {
  int64_t begin = 0;
  int64_t end = 0;

  [[nodiscard]] int64_t size() const { return end - begin; }
};

struct Kernel {
  KernelKind kind = KernelKind::kMap;
  Dims shape;  // Has at least one axis, and no empty one.
  int axis = -1;
  std::vector<BufferId> buffers;  // By slot.
  std::vector<Access> accesses;
  std::vector<Step> steps;
  std::vector<Store> stores;
  Dims depth;
  std::array<Access, 2> factors;  // Their strides cover `shape`, then `depth`. See half_factors.h for their types.
  int loop = -1;
  Places sorted;  // A sort need write only these places of each line, as nothing reads the others. Never empty.
  // Some store overwrites what a load of the same element reads, so all loads must come first.
  bool in_place = false;
  SourceIds sources;

  [[nodiscard]] bool has_row_reduction() const;
  [[nodiscard]] bool rotates() const;
  [[nodiscard]] bool writes(int slot) const;
};

struct Loop;
struct Repeat;

struct Plan {
  std::vector<Buffer> buffers;
  std::vector<Kernel> kernels;
  std::vector<std::shared_ptr<const Loop>> loops;
  std::vector<std::shared_ptr<const Repeat>> repeats;
  int64_t arena_bytes = 0;
  std::vector<Check> checks;
  std::vector<Source> sources;
};

// A loop of the graph. See `Body` in ir/graph.h.
struct Repeat {
  Plan body;
  int64_t trips = 0;
  bool can_stop = false;  // Whether the body has an output.
};

bool writes_check(const std::vector<Buffer>& buffers, const Kernel& kernel);
// How many of the first kernels it takes to compute every check. None of them writes to an input, so a back end that
// enforces the checks at that point leaves the inputs of a failed run as they were.
size_t kernels_until_checked(const Plan& plan);

std::string_view name_of(KernelKind kind);
// The names of the captured nodes that a kernel computes, on one line.
std::string source_names(const Plan& plan, const Kernel& kernel);
// As a heading, and a line for each step of the body.
std::string to_string(const Plan& plan, const Kernel& kernel);

// Equal for kernels that differ only in their buffers and sources, so that they can share their code.
std::string code_key(const Kernel& kernel);

}  // namespace isograd
