// A cache that threads share, and that drops its least recently used entry once it is full.
#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>

#include "autograd/tape/key.h"
#include "base/fork_safe.h"

namespace isograd::autograd {

template <typename Value>
class RecentCache {
 public:
  // On a miss it keeps what `make` gives, which is a shared_ptr. That runs under the lock, and may throw.
  template <typename Make>
  std::shared_ptr<const Value> find(Key key, const Make& make) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = entries_.find(key.bytes()); found != entries_.end()) {
      recent_.splice(recent_.begin(), recent_, found->second);
      return found->second->value;
    }
    if (entries_.size() == kMaxEntries) {
      entries_.erase(recent_.back().key.bytes());
      recent_.pop_back();
    }
    recent_.push_front({std::move(key), make()});
    entries_.emplace(recent_.front().key.bytes(), recent_.begin());
    return recent_.front().value;
  }

 private:
  static constexpr size_t kMaxEntries = 8192;

  struct Entry {
    Key key;
    std::shared_ptr<const Value> value;
  };

  Mutex mutex_;
  std::list<Entry> recent_;
  std::unordered_map<std::string_view, typename std::list<Entry>::iterator> entries_;
};

}  // namespace isograd::autograd
