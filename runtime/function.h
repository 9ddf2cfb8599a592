// The driver. Every call of a captured graph goes through a Function: from PyTorch, the tape, the C API and the tools.
//
// A back end compiles only a straight-line graph with static sizes. A captured graph need not be one: it may call
// back into Python (a hook, a collective), and a size may depend on a tensor's elements (nonzero). So a Function
// splits the graph into segments, as Dynamo does at graph breaks, and runs a short list of steps:
//
//   captured graph   a = mm(x, w)   b = hook(a)   c = gt(b, 0)   d = nonzero(c)   e = sum(d)
//   steps            [ segment  ]   [  host   ]   [ segment  ] | [        segment          ]
//                                                              ^ found by the first call
//
// Values pass from step to step in "registers", a vector of Datum that belongs to one call. Cuts at the host's calls
// are made by the constructor. A cut for a size is found when lowering asks for a value, and is then kept for all later
// calls. A segment is compiled when a call first reaches it, for the types, sizes and strides that arrive.
//
//   cutter.h                 extracts a range of nodes as a graph, and assigns the registers
//   segment.h                caches a segment's compiled programs, behind guards
//   operands.h               turns a call's inputs into the cache key and into arrays
//   frontend/aten/segment.h  lowers a segment
//   segment_program.h        runs one compiled program
//
// Invariants: steps run in program order, and so are random keys drawn. Neither the cuts nor the state of a cache
// change a bit of any result. No lock is held while a program runs or the host is called.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "ir/captured.h"
#include "runtime/backend.h"
#include "runtime/datum.h"
#include "runtime/host.h"

namespace isograd {

class Watcher;

class Function {
 public:
  using NodeTest = std::function<bool(const CapturedNode&)>;

  static constexpr size_t kFewestPrograms = 16;

  // `is_host_call` picks the calls that Host::call runs. Nothing is lowered or compiled yet. However large a segment
  // is, its cache has room for `fewest_programs`.
  explicit Function(CapturedGraph graph, const NodeTest& is_host_call = {}, CompileHook compiler = compile,
                    size_t fewest_programs = kFewestPrograms);
  Function(const Function&) = delete;
  Function& operator=(const Function&) = delete;
  ~Function();

  // Takes a value for each node that is not a call, in order, and gives one for each of the graph's results.
  //
  // Tensors may overlap, and writes to them happen in place. A result that views an input shares its Storage. A new
  // offset costs no compile, and neither does a new number unless lowering needs its value, as it does for a size.
  // Each value is dropped after the last segment that uses it. `backend` is a choice that resolve() gave.
  // Several threads may call at once, and so may the host from within a call.
  Data call(Data inputs, const BackendChoice& backend, Host& host, Watcher* watcher = nullptr) const;

  // Compiles what call() would run on such inputs, and passes it to Host::will_run, but runs nothing and reads no
  // element. Returns false if that cannot be done, since the graph has host calls or a size depends on elements.
  bool prepare(Data inputs, const BackendChoice& backend, Host& host) const;

  [[nodiscard]] const CapturedGraph& graph() const;
  [[nodiscard]] int input_count() const;
  // How many programs it has compiled so far. It keeps a bounded number of them.
  [[nodiscard]] int64_t compile_count() const;

 private:
  class Driver;
  std::unique_ptr<Driver> driver_;
};

}  // namespace isograd
