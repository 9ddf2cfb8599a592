// The choice of a back end. No choice changes a result's bits.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ir/executable.h"
#include "ir/graph.h"

namespace isograd {

inline constexpr int kMaxThreads = 1024;

// An empty field, or 0 threads, stands for the default.
struct BackendChoice {
  std::string name;
  std::string isa;
  int threads = 0;
};

std::vector<std::string> backend_names();

// Fills in the defaults: the JIT, with the instruction set that ISOGRAD_ISA names or else the best, on every core that
// the process may use. A processor without AVX2 gets the interpreter, and `notice` says so.
BackendChoice resolve(BackendChoice choice, std::string* notice = nullptr);

// Every way that this machine has to run a graph, the interpreter first, threaded ones at each of the thread counts.
std::vector<BackendChoice> all_choices(const std::vector<int>& thread_counts);

// Of a resolved choice: "interpreter" or "jit avx2, 3 threads".
std::string to_string(const BackendChoice& choice);

std::unique_ptr<Executable> compile(const Graph& graph, const BackendChoice& choice);

}  // namespace isograd
