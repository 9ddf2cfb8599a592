#include "jit/working_memory.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <new>
#include <utility>

#include "ir/layout.h"
#include "ir/tensor/large_block.h"

namespace isograd::jit {
namespace {

constexpr size_t kMostIdleBlocks = 64;

std::span<std::byte> map_block(int64_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<std::byte*>(start), static_cast<size_t>(bytes)};
}

void unmap_block(std::span<std::byte> block) {
  if (!block.empty()) munmap(block.data(), block.size());
}

struct IdleBlocks {
  std::mutex mutex;
  std::vector<std::span<std::byte>> blocks;
};

// Never destroyed, so that a run may end after main has.
IdleBlocks& idle() {
  static IdleBlocks* instance = [] {
    const auto unlock = [] { idle().mutex.unlock(); };
    pthread_atfork([] { idle().mutex.lock(); }, unlock, unlock);
    auto* made = new IdleBlocks;
    made->blocks.reserve(kMostIdleBlocks);
    return made;
  }();
  return *instance;
}

}  // namespace

WorkingMemory::WorkingMemory(int64_t bytes) {
  if (const std::scoped_lock lock(idle().mutex); !idle().blocks.empty()) {
    block_ = idle().blocks.back();
    idle().blocks.pop_back();
  }
  if (std::ssize(block_) > bytes) return;
  unmap_block(block_);
  block_ = map_block(round_up(checked_add(bytes, 1), kHugePage));
  madvise(block_.data(), block_.size(), MADV_HUGEPAGE);
}

WorkingMemory::~WorkingMemory() {
  const std::scoped_lock lock(idle().mutex);
  if (idle().blocks.size() < kMostIdleBlocks) {
    idle().blocks.push_back(block_);
  } else {
    unmap_block(block_);
  }
}

GuardedMemory::~GuardedMemory() { std::ranges::for_each(blocks_, unmap_block); }

std::byte* GuardedMemory::add_region(int64_t bytes) {
  const int64_t page = sysconf(_SC_PAGESIZE);
  const int64_t usable = round_up(bytes, page);
  std::byte* start = blocks_.emplace_back(map_block(usable + page)).data();
  std::fill_n(start, usable, poison_);
  mprotect(start + usable, page, PROT_NONE);
  return start + usable - bytes;
}

void GuardedMemory::forbid(std::span<std::byte> region) {
  const int64_t usable = round_up(std::ssize(region), sysconf(_SC_PAGESIZE));
  mprotect(region.data() + region.size() - usable, usable, PROT_NONE);
}

LargeBlocks::~LargeBlocks() {
  for (size_t index = 0; index < blocks_.size(); ++index) give_back(index);
}

void LargeBlocks::take(size_t index, int64_t bytes) {
  std::byte* const start = guarded_ != nullptr ? guarded_->add_region(bytes) : take_large_block(bytes);
  if (start == nullptr) throw std::bad_alloc();
  blocks_[index] = {start, static_cast<size_t>(bytes)};
}

void LargeBlocks::give_back(size_t index) {
  const std::span<std::byte> block = std::exchange(blocks_[index], {});
  if (block.empty()) return;
  guarded_ != nullptr ? GuardedMemory::forbid(block) : give_back_large_block(block.data(), std::ssize(block));
}

}  // namespace isograd::jit
