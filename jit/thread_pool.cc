#include "jit/thread_pool.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include "ir/math/float_environment.h"

namespace isograd::jit {
namespace {

constexpr auto kSpinTime = std::chrono::microseconds(200);
constexpr int kSpinsBetweenClockReads = 64;

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#else
  asm volatile("yield");
#endif
}

template <typename Done>
bool spin_until(Done done) {
  std::chrono::steady_clock::time_point deadline;
  for (int spins = 1; !done(); ++spins) {
    relax();
    if (spins % kSpinsBetweenClockReads != 0) continue;
    const auto now = std::chrono::steady_clock::now();
    if (spins == kSpinsBetweenClockReads) deadline = now + kSpinTime;
    if (now > deadline) return false;
  }
  return true;
}

struct Job {
  int threads;
  int64_t tasks;
  void (*call)(const void*, int64_t, int);
  const void* body;
};

class Pool {
 public:
  bool try_run(const Job& job) {
    if (is_busy_.exchange(true, std::memory_order_acquire)) return false;
    start_workers(job.threads - 1);
    for (int thread = 0; thread < job.threads; ++thread) {
      shares_[thread].next.store(job.tasks * thread / job.threads, std::memory_order_relaxed);
    }
    job_ = &job;
    ++generation_;
    if (sleepers_ > 0) {
      const std::scoped_lock lock(mutex_);
      wake_.notify_all();
    }
    work(job, 0);
    // All tasks are taken. A worker that comes later finds no job, so only those inside are waited for.
    job_ = nullptr;
    while (!spin_until([&] { return inside_ == 0; })) std::this_thread::yield();
    is_busy_.store(false, std::memory_order_release);
    return true;
  }

 private:
  struct alignas(64) Share {
    std::atomic<int64_t> next;
  };

  void start_workers(int wanted) {
    try {
      for (; workers_ < std::min(wanted, most_workers_); ++workers_) {
        std::thread([this, thread = workers_ + 1] { serve(thread); }).detach();
      }
    } catch (const std::system_error&) {
      // The threads that exist take over the shares of those that the system refused.
      most_workers_ = workers_;
    }
  }

  void work(const Job& job, int thread) {
    for (int turn = 0; turn < job.threads; ++turn) {
      const int owner = (thread + turn) % job.threads;
      const int64_t end = job.tasks * (owner + 1) / job.threads;
      std::atomic<int64_t>& next = shares_[owner].next;
      while (next.load(std::memory_order_relaxed) < end) {
        const int64_t task = next.fetch_add(1, std::memory_order_relaxed);
        if (task < end) job.call(job.body, task, thread);
      }
    }
  }

  void serve(int thread) {
    const FloatEnvironment environment;
    bool was_wanted = true;
    for (uint64_t seen = 0;;) {
      const auto has_news = [&] { return generation_ != seen; };
      if (!was_wanted || !spin_until(has_news)) {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        wake_.wait(lock, has_news);
        --sleepers_;
      }
      seen = generation_;
      ++inside_;
      if (const Job* job = job_) {
        was_wanted = thread < job->threads;
        if (was_wanted) work(*job, thread);
      }
      --inside_;
    }
  }

  std::atomic<bool> is_busy_ = false;
  int workers_ = 0;
  int most_workers_ = kMostThreads;
  alignas(64) std::atomic<uint64_t> generation_ = 0;
  std::atomic<const Job*> job_ = nullptr;
  alignas(64) std::atomic<int> inside_ = 0;
  alignas(64) std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::array<Share, kMostThreads> shares_;
};

// Never destroyed, since its threads outlive main. A forked child has none of them, and starts a new pool.
Pool& pool() {
  static Pool* instance = [] {
    pthread_atfork(nullptr, nullptr, [] { new (&pool()) Pool; });
    return new Pool;
  }();
  return *instance;
}

}  // namespace

void run_tasks(int threads, int64_t tasks, void (*call)(const void*, int64_t, int), const void* body) {
  if (pool().try_run({threads, tasks, call, body})) return;
  for (int64_t task = 0; task < tasks; ++task) call(body, task, 0);
}

}  // namespace isograd::jit
