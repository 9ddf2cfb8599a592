#include "cuda/emulator/grid.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include "base/error.h"
#include "cuda/emulator/switch_stack.h"
#include "ir/math/float_environment.h"
#include "ir/math/scalar.h"

namespace isograd::cuda::emulator {
namespace {

constexpr unsigned kWarp = 32;
constexpr size_t kStackBytes = 512 << 10;

enum class State : uint8_t { kReady, kAtShuffle, kAtBarrier, kDone };

struct Thread {
  State state = State::kReady;
  void** stack_top = nullptr;
  void* saved_stack = nullptr;
  int line = 0;
  unsigned mask = 0;
  int distance = 0;
  uint64_t offered = 0;
  uint64_t received = 0;
};

// Who last touched four bytes of shared memory. An interval is the time between two barriers.
struct Shadow {
  static constexpr unsigned kSeveral = ~0U;

  uint64_t written_in = 0;
  uint64_t read_in = 0;
  unsigned writer = 0;
  unsigned reader = 0;
};

class Grid {
 public:
  Grid();

  Machine& machine() { return machine_; }
  std::string run(const Entry& entry, const uint64_t* arguments, unsigned blocks, unsigned threads,
                  unsigned shared_bytes, const Allocations& allocations, bool is_reversed);

  // These run on a thread's own stack.
  void run_thread() {
    entry_->run(arguments_);
    pause(State::kDone, 0);
  }

  void* access(const void* pointer, unsigned bytes, bool is_write) {
    const auto address = reinterpret_cast<uint64_t>(pointer);
    const uint64_t offset = address - reinterpret_cast<uint64_t>(shared_.data());
    if ((address & (bytes - 1)) != 0) fault("makes a misaligned access");
    if (offset < kMostSharedBytes) {
      if (offset + bytes > shared_bytes_) fault("reaches past the end of shared memory");
      for (uint64_t word = offset / 4; word <= (offset + bytes - 1) / 4; ++word) touch(shadows_[word], is_write);
    } else {
      check_global(address, bytes);
    }
    return const_cast<void*>(pointer);
  }

  void* shared(unsigned bytes) {
    if (bytes > kUsualSharedBytes) fault("asks for more than 48 KiB of shared memory");
    if (bytes > 0) shared_bytes_ = bytes;
    return shared_.data();
  }

  uint64_t shuffle(unsigned mask, uint64_t value, int distance, int line) {
    Thread& thread = threads_[machine_.thread];
    thread.mask = mask;
    thread.offered = value;
    thread.distance = distance;
    pause(State::kAtShuffle, line);
    return thread.received;
  }

  void pause(State state, int line) {
    Thread& thread = threads_[machine_.thread];
    thread.state = state;
    thread.line = line;
    isograd_switch_stack(&thread.saved_stack, scheduler_stack_);
  }

 private:
  // The thread is never resumed.
  [[gnu::cold]] void fault(const char* what) {
    fault_ = what;
    pause(State::kDone, 0);
  }

  void check_global(uint64_t address, unsigned bytes) {
    for (const auto& [start, size] : recent_) {
      if (address - start < size && address - start + bytes <= size) return;
    }
    if (!is_allocated(*allocations_, address, bytes)) fault("reaches outside every allocation");
    recent_[next_recent_++ % recent_.size()] = *std::prev(allocations_->upper_bound(address));
  }

  void touch(Shadow& shadow, bool is_write) {
    const unsigned thread = machine_.thread;
    const bool has_other_writer = shadow.written_in == interval_ && shadow.writer != thread;
    const bool has_other_reader = shadow.read_in == interval_ && shadow.reader != thread;
    if (has_other_writer || (is_write && has_other_reader)) fault("races with another thread on shared memory");
    if (is_write) {
      shadow.written_in = interval_;
      shadow.writer = thread;
    } else {
      if (shadow.written_in < first_interval_) fault("reads shared memory that its block has not written");
      shadow.read_in = interval_;
      shadow.reader = has_other_reader ? Shadow::kSeveral : thread;
    }
  }

  [[nodiscard]] unsigned in_turn(unsigned i, unsigned count) const { return is_reversed_ ? count - 1 - i : i; }
  void** take_stack();
  void resume(unsigned index);
  void run_warp(unsigned first);
  bool exchange(std::span<Thread> lanes);
  void run_block();

  Machine machine_;
  const Entry* entry_ = nullptr;
  const uint64_t* arguments_ = nullptr;
  const Allocations* allocations_ = nullptr;
  bool is_reversed_ = false;
  const char* fault_ = nullptr;
  std::vector<Thread> threads_;
  std::vector<void**> stacks_;
  std::vector<void**> idle_stacks_;
  void* scheduler_stack_ = nullptr;
  std::array<std::pair<uint64_t, uint64_t>, 8> recent_ = {};
  size_t next_recent_ = 0;
  uint64_t interval_ = 0;
  uint64_t first_interval_ = 0;  // Of the block.
  unsigned shared_bytes_ = 0;
  alignas(16) std::array<std::byte, kMostSharedBytes> shared_ = {};
  std::array<Shadow, kMostSharedBytes / 4> shadows_;
};

Grid& grid() {
  static Grid& only = *new Grid;
  return only;
}

Grid::Grid() {
  machine_.access = [](const void* at, unsigned bytes, int is_write) {
    return grid().access(at, bytes, is_write != 0);
  };
  machine_.shared = [](unsigned bytes) { return grid().shared(bytes); };
  machine_.barrier = [](int line) { grid().pause(State::kAtBarrier, line); };
  machine_.shuffle = [](unsigned mask, uint64_t value, int distance, int line) {
    return grid().shuffle(mask, value, distance, line);
  };
  machine_.mul_high = [](uint64_t a, uint64_t b) { return static_cast<uint64_t>(__uint128_t{a} * b >> 64); };
  machine_.from_f16 = [](uint16_t half) { return static_cast<float>(to_double(DType::kF16, half)); };
  machine_.to_f16 = [](float value) {
    // The GPU's NaN is not the canonical one.
    return static_cast<uint16_t>(std::isnan(value) ? 0x7fff : from_double(DType::kF16, value));
  };
  machine_.fma_f32 = ::fmaf;
  machine_.fma_f64 = ::fma;
  machine_.sqrt = ::sqrt;
  machine_.floor = ::floor;
  machine_.ceil = ::ceil;
  machine_.trunc = ::trunc;
  machine_.rint = ::rint;
}

// A thread that never pauses hands its stack straight to the next.
void** Grid::take_stack() {
  if (idle_stacks_.empty()) {
    void* memory =
        mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
    mprotect(memory, getpagesize(), PROT_NONE);
    // Staggering keeps the stacks' tops out of each other's cache sets.
    std::byte* top = static_cast<std::byte*>(memory) + kStackBytes - stacks_.size() % 61 * 1088;
    return stacks_.emplace_back(reinterpret_cast<void**>(top));
  }
  void** top = idle_stacks_.back();
  idle_stacks_.pop_back();
  return top;
}

void Grid::resume(unsigned index) {
  Thread& thread = threads_[index];
  machine_.thread = index;
  if (thread.stack_top == nullptr) {
    thread.stack_top = take_stack();
    if (thread.stack_top == nullptr) {
      fault_ = "cannot have a stack: the host is out of memory";
      return;
    }
    thread.saved_stack = prepare_stack(thread.stack_top, [] { grid().run_thread(); });
  }
  isograd_switch_stack(&scheduler_stack_, thread.saved_stack);
  if (thread.state == State::kDone) idle_stacks_.push_back(thread.stack_top);
}

// Completes the shuffles that lanes wait at, and returns whether there were any.
bool Grid::exchange(std::span<Thread> lanes) {
  const auto first = std::ranges::find(lanes, State::kAtShuffle, &Thread::state);
  if (first == lanes.end()) return false;
  const unsigned mask = first->mask;
  unsigned present = 0;
  for (unsigned lane = 0; lane < lanes.size(); ++lane) {
    const Thread& thread = lanes[lane];
    if (thread.state == State::kAtShuffle && thread.line == first->line && thread.mask == mask) present |= 1U << lane;
  }
  if (present != mask) fault_ = "shuffles with a mask that is not the lanes that take part";
  for (unsigned lane = 0; lane < lanes.size() && fault_ == nullptr; ++lane) {
    if ((mask >> lane & 1) == 0) continue;
    const unsigned other = lane ^ static_cast<unsigned>(lanes[lane].distance);
    if (other >= kWarp || (mask >> other & 1) == 0) {
      fault_ = "shuffles from a lane that does not take part";
    } else {
      lanes[lane].received = lanes[other].offered;
      lanes[lane].state = State::kReady;
    }
  }
  return true;
}

// Runs a warp as far as it can go alone.
void Grid::run_warp(unsigned first) {
  const unsigned count = std::min(kWarp, machine_.threads - first);
  do {
    for (unsigned i = 0; i < count && fault_ == nullptr; ++i) {
      const unsigned index = first + in_turn(i, count);
      if (threads_[index].state == State::kReady) resume(index);
    }
  } while (fault_ == nullptr && exchange(std::span(threads_).subspan(first, count)));
}

void Grid::run_block() {
  threads_.assign(machine_.threads, {});
  first_interval_ = interval_ + 1;
  const unsigned warps = (machine_.threads + kWarp - 1) / kWarp;
  while (true) {
    ++interval_;
    for (unsigned i = 0; i < warps; ++i) run_warp(in_turn(i, warps) * kWarp);
    if (fault_ != nullptr) return;
    const auto stray = std::ranges::find_if(threads_, [&](const Thread& thread) {
      return thread.state != threads_[0].state || thread.line != threads_[0].line;
    });
    if (stray != threads_.end()) {
      machine_.thread = stray - threads_.begin();
      fault_ = "diverges from thread 0 at a barrier";
    }
    if (fault_ != nullptr || threads_[0].state == State::kDone) return;
    for (Thread& thread : threads_) thread.state = State::kReady;
  }
}

std::string Grid::run(const Entry& entry, const uint64_t* arguments, unsigned blocks, unsigned threads,
                      unsigned shared_bytes, const Allocations& allocations, bool is_reversed) {
  const FloatEnvironment environment;
  entry_ = &entry;
  arguments_ = arguments;
  allocations_ = &allocations;
  is_reversed_ = is_reversed;
  fault_ = nullptr;
  recent_ = {};
  shared_bytes_ = shared_bytes;
  machine_.blocks = blocks;
  machine_.threads = threads;
  for (unsigned i = 0; i < blocks && fault_ == nullptr; ++i) {
    machine_.block = in_turn(i, blocks);
    run_block();
  }
  if (fault_ == nullptr) return "";
  idle_stacks_ = stacks_;
  return cat("thread ", machine_.thread, " of block ", machine_.block, " ", fault_);
}

}  // namespace

bool is_allocated(const Allocations& allocations, uint64_t address, uint64_t bytes) {
  const auto next = allocations.upper_bound(address);
  if (next == allocations.begin()) return false;
  const auto [start, size] = *std::prev(next);
  return address - start <= size && bytes <= size - (address - start);
}

Machine* the_machine() { return &grid().machine(); }

std::string run_grid(const Entry& entry, const uint64_t* arguments, unsigned blocks, unsigned threads,
                     unsigned shared_bytes, const Allocations& allocations, bool is_reversed) {
  return grid().run(entry, arguments, blocks, threads, shared_bytes, allocations, is_reversed);
}

}  // namespace isograd::cuda::emulator
