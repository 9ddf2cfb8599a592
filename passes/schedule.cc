#include "passes/schedule.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "ir/layout.h"

namespace isograd {
namespace {

class Scheduler {
 public:
  Scheduler(const std::vector<Job>& jobs, const std::vector<int64_t>& buffer_bytes)
      : jobs_(jobs), bytes_(buffer_bytes), users_(jobs.size()), waiting_(jobs.size()), is_done_(jobs.size()) {
    pending_.resize(bytes_.size());
    for (int job = 0; job < std::ssize(jobs); ++job) {
      waiting_[job] = std::ssize(jobs[job].needs);
      for (const int need : jobs[job].needs) users_[need].push_back(job);
      for (const int buffer : jobs[job].buffers) {
        ++pending_[buffer].count;
        pending_[buffer].sum += job;
      }
    }
  }

  std::vector<int> in_given_order() && {
    for (int job = 0; job < std::ssize(jobs_); ++job) demand(job, false);
    return std::move(order_);
  }

  // Each job waits until something needs it, unless it frees at least as much as it takes.
  std::vector<int> on_demand() && {
    for (int job = 0; job < std::ssize(jobs_); ++job) {
      if (users_[job].empty()) demand(job, true);
    }
    return std::move(order_);
  }

 private:
  // The jobs that have yet to use a buffer. When one is left, the sum names it.
  struct Pending {
    int64_t count = 0;
    int64_t sum = 0;
    bool is_alive = false;
  };

  void demand(int goal, bool saves_memory) {
    std::vector<std::pair<int, size_t>> path = {{goal, 0}};
    while (!path.empty()) {
      auto& [job, next] = path.back();
      const std::vector<int>& needs = jobs_[job].needs;
      if (!is_done_[job] && next < needs.size()) {
        // The latest need tends to end the longest chain, beside which the others would only wait.
        const int need = needs[saves_memory ? needs.size() - 1 - next : next];
        ++next;
        path.emplace_back(need, 0);
        continue;
      }
      std::vector<int> affected;
      if (!is_done_[job]) run(job, affected);
      path.pop_back();
      while (saves_memory && !affected.empty()) {
        const int other = affected.back();
        affected.pop_back();
        if (!is_done_[other] && waiting_[other] == 0 && pays_off(other)) run(other, affected);
      }
    }
  }

  [[nodiscard]] bool pays_off(int job) const {
    int64_t gain = 0;
    for (const int buffer : jobs_[job].buffers) {
      if (!pending_[buffer].is_alive) gain -= bytes_[buffer];
      if (pending_[buffer].count == 1) gain += bytes_[buffer];
    }
    return gain >= 0;
  }

  void run(int job, std::vector<int>& affected) {
    is_done_[job] = true;
    order_.push_back(job);
    for (const int user : std::views::reverse(users_[job])) {
      if (--waiting_[user] == 0) affected.push_back(user);
    }
    for (const int buffer : jobs_[job].buffers) {
      Pending& pending = pending_[buffer];
      pending = {pending.count - 1, pending.sum - job, true};
      if (pending.count == 1) affected.push_back(static_cast<int>(pending.sum));
    }
  }

  const std::vector<Job>& jobs_;
  const std::vector<int64_t>& bytes_;
  std::vector<std::vector<int>> users_;
  std::vector<int64_t> waiting_;
  std::vector<bool> is_done_;
  std::vector<Pending> pending_;
  std::vector<int> order_;
};

}  // namespace

int64_t peak_bytes(const std::vector<Job>& jobs, const std::vector<int64_t>& buffer_bytes,
                   const std::vector<int>& order) {
  std::vector<int> last_use(buffer_bytes.size());
  for (const int job : order) {
    for (const int buffer : jobs[job].buffers) last_use[buffer] = job;
  }
  std::vector<bool> is_alive(buffer_bytes.size());
  int64_t alive = 0;
  int64_t peak = 0;
  for (const int job : order) {
    for (const int buffer : jobs[job].buffers) {
      if (!is_alive[buffer]) alive = checked_add(alive, buffer_bytes[buffer]);
      is_alive[buffer] = true;
    }
    peak = std::max(peak, alive);
    for (const int buffer : jobs[job].buffers) alive -= last_use[buffer] == job ? buffer_bytes[buffer] : 0;
  }
  return peak;
}

std::vector<int> schedule(const std::vector<Job>& jobs, const std::vector<int64_t>& buffer_bytes) {
  std::vector<int> given = Scheduler(jobs, buffer_bytes).in_given_order();
  std::vector<int> lazy = Scheduler(jobs, buffer_bytes).on_demand();
  return peak_bytes(jobs, buffer_bytes, lazy) < peak_bytes(jobs, buffer_bytes, given) ? lazy : given;
}

}  // namespace isograd
