// A graph of torch.compile, ready to be called from Python.
#pragma once

#include <unordered_map>
#include <vector>

#include "python/native/object.h"
#include "python/native/watch.h"
#include "runtime/function.h"

namespace isograd::python {

Object emulate_gpu(const Object& module, const Object& is_on);

class Callable {
 public:
  // Takes a `Description` of isograd/_graphs/_graph.py.
  explicit Callable(const Object& description);

  // Empties the list of inputs, so that each is freed as soon as it can be, and returns a list.
  [[nodiscard]] Object call(const Object& inputs) const;

  // For a graph on the host that has no constants and no host calls. It needs no interpreter's lock, and is the same as
  // `call` only while `runs_as_usual`.
  [[nodiscard]] Data call_on_host(Data inputs, int threads, Host& host) const;
  // False under a debugging aid, and in the emulator of a GPU.
  static bool runs_as_usual();

  [[nodiscard]] int64_t compile_count() const { return function_.compile_count(); }
  // Whether an input must come with all of its storage.
  [[nodiscard]] bool names_storage() const { return names_storage_; }

 private:
  class TorchHost;

  [[nodiscard]] std::vector<Object> take_inputs(const Object& inputs) const;
  [[nodiscard]] BackendChoice on_threads(int64_t threads) const;

  std::unordered_map<int, Object> host_calls_;  // By node.
  Function function_;
  std::vector<Object> constants_;
  std::vector<int64_t> picks_;
  std::vector<int64_t> unguarded_;
  bool names_storage_;
  int device_;
  BackendChoice backend_;
  Watched watched_;
};

// A capsule that owns a new Callable, and the Callable of such a capsule or of a function that is bound to one.
Object make_capsule(const Object& description);
const Callable& callable_in(const Object& capsule);
const Callable& callable_of(const Object& function);

}  // namespace isograd::python
