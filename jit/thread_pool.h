// The process's one pool of worker threads. They spin for a moment after a job, and then sleep.
#pragma once

#include <algorithm>
#include <cstdint>

namespace isograd::jit {

// Call before running code that another thread may have generated: an ARM core may have fetched what was there before.
inline void notice_new_code() {
#ifdef __aarch64__
  asm volatile("isb" ::: "memory");
#endif
}

void run_tasks(int threads, int64_t tasks, void (*call)(const void* body, int64_t task, int thread), const void* body);

// Calls body(task, thread) once for each task, where thread < min(threads, tasks) and the caller is thread 0. Each
// thread starts on its own run of tasks, so that it meets the same data in one kernel after another, and then helps the
// others. While the pool serves one caller, another works alone.
template <typename Body>
void parallel_for(int threads, int64_t tasks, const Body& body) {
  if (threads == 1 || tasks <= 1) {
    for (int64_t task = 0; task < tasks; ++task) body(task, 0);
    return;
  }
  const auto call = [](const void* erased, int64_t task, int thread) {
    (*static_cast<const Body*>(erased))(task, thread);
  };
  run_tasks(static_cast<int>(std::min<int64_t>(threads, tasks)), tasks, call, &body);
}

}  // namespace isograd::jit
