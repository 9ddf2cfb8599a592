#include "ir/tensor/storage.h"

#include <pthread.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "ir/error.h"
#include "ir/layout.h"
#include "ir/tensor/large_block.h"

namespace isograd {
namespace {

// Sixteen sizes for each doubling, so that a block serves tensors of nearly its size too.
int64_t block_size(int64_t bytes) {
  const int64_t step = std::max<int64_t>(Storage::kAlignment, std::bit_floor(static_cast<uint64_t>(bytes)) / 16);
  return checked_add(std::max<int64_t>(bytes, 1), step - 1) / step * step;
}

// Of the blocks that are not large.
class Pool {
 public:
  // Null if there is no block of this size. The caller then makes one, and the pool has made room for it.
  std::byte* take(int64_t size) {
    const std::scoped_lock lock(mutex_);
    const auto found = shelves_.find(size);
    if (found == shelves_.end() || found->second.top == nullptr) {
      // Sizes that are no longer asked for must not pile up while shapes change.
      const int64_t in_use = lent_ + size;
      shrink_to(std::max(2 * std::max(most_lent_, in_use) - in_use, kAlwaysKept));
      return nullptr;
    }
    Link* block = found->second.top;
    found->second.top = block->next;
    bytes_ -= size;
    count_loan(size);
    return reinterpret_cast<std::byte*>(block);
  }

  void add_fresh(int64_t size) {
    const std::scoped_lock lock(mutex_);
    count_loan(size);
  }

  void give(std::byte* block, int64_t size) noexcept {
    const int64_t bound = memory_limit() / 16;
    const std::scoped_lock lock(mutex_);
    lent_ -= size;
    try {
      if (size <= bound) {
        shrink_to(bound - size);
        Shelf& shelf = shelves_[size];
        shelf = {new (block) Link{shelf.top}, ++clock_};
        bytes_ += size;
        return;
      }
    } catch (const std::bad_alloc&) {
      shrink_to(0);
    }
    std::free(block);
  }

  void release() {
    const std::scoped_lock lock(mutex_);
    shrink_to(0);
  }

  int64_t bytes() {
    const std::scoped_lock lock(mutex_);
    return bytes_;
  }

  std::mutex& mutex() { return mutex_; }

 private:
  static constexpr int64_t kAlwaysKept = int64_t{16} << 20;

  // A free block holds the link to the next.
  struct Link {
    Link* next;
  };

  struct Shelf {
    Link* top = nullptr;
    int64_t last_use = 0;
  };

  void count_loan(int64_t size) {
    lent_ += size;
    most_lent_ = std::max(most_lent_, lent_);
  }

  // Frees the sizes that have waited longest.
  void shrink_to(int64_t bytes) {
    while (bytes_ > bytes) {
      const auto oldest = std::ranges::min_element(shelves_, {}, [](const auto& each) { return each.second.last_use; });
      Link*& top = oldest->second.top;
      for (; top != nullptr && bytes_ > bytes; bytes_ -= oldest->first) std::free(std::exchange(top, top->next));
      if (top == nullptr) shelves_.erase(oldest);
    }
  }

  std::mutex mutex_;
  std::unordered_map<int64_t, Shelf> shelves_;  // By size.
  int64_t bytes_ = 0;
  int64_t lent_ = 0;
  int64_t most_lent_ = 0;
  int64_t clock_ = 0;
};

// Never destroyed, so that a static tensor may outlive it.
Pool& pool() {
  static auto* const instance = [] {
    // A forked child frees the tensors that it inherits.
    const auto unlock = [] { pool().mutex().unlock(); };
    pthread_atfork([] { pool().mutex().lock(); }, unlock, unlock);
    return new Pool;
  }();
  return *instance;
}

std::byte* take_block(int64_t bytes) {
  if (bytes >= kLargeBlockBytes) return take_large_block(bytes);
  const int64_t size = block_size(bytes);
  if (std::byte* block = pool().take(size)) return block;
  void* block = nullptr;
  if (posix_memalign(&block, Storage::kAlignment, size) != 0) return nullptr;
  pool().add_fresh(size);
  return static_cast<std::byte*>(block);
}

std::byte* allocate(int64_t bytes, std::string_view what) {
  if (std::byte* block = take_block(bytes)) return block;
  pool().release();
  release_idle_large_blocks();
  if (std::byte* block = take_block(bytes)) return block;
  fail("not enough memory for ", what, ": the system refused ", format_bytes(bytes));
}

}  // namespace

Storage::Storage(int64_t bytes, std::string_view what)
    : reservation_(std::in_place, bytes, what), bytes_(bytes), data_(allocate(bytes, what)) {}

Storage::Storage(std::byte* data, int64_t bytes, std::shared_ptr<void> owner, bool on_device)
    : bytes_(bytes), data_(data), owner_(std::move(owner)), on_device_(on_device) {}

Storage::~Storage() {
  if (!reservation_) return;
  bytes_ >= kLargeBlockBytes ? give_back_large_block(data_, bytes_) : pool().give(data_, block_size(bytes_));
}

int64_t pooled_bytes() { return pool().bytes(); }

}  // namespace isograd
