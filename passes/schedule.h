// Orders kernels so that little memory is in use at once.
#pragma once

#include <cstdint>
#include <vector>

namespace isograd {

struct Job {
  std::vector<int> needs;    // Jobs that must come first, in ascending order.
  std::vector<int> buffers;  // Each is alive from the first of its jobs to the last.
};

// Never has a higher peak than the order given, made valid. A buffer that outlives the jobs should have no bytes.
std::vector<int> schedule(const std::vector<Job>& jobs, const std::vector<int64_t>& buffer_bytes);

int64_t peak_bytes(const std::vector<Job>& jobs, const std::vector<int64_t>& buffer_bytes,
                   const std::vector<int>& order);

}  // namespace isograd
