// Runs calls under the debugging aids that isograd/_debug.py has turned on.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "ir/captured.h"
#include "python/native/object.h"

namespace isograd {
class Watcher;
}

namespace isograd::debug {
struct GraphNotes;
}

namespace isograd::python {

// What says which aids are on for a call, or null while all are off. Only the holder of the interpreter's lock
// may change or call it.
inline std::atomic<PyObject*> choose_aids = nullptr;

// The module's functions, which isograd/_native.pyi describes.
Object set_aids(const Object& module, const Object& function);
Object parse_size(const Object& module, const Object& text);
Object open_log(const Object& module, const Object& arguments);
Object open_recording(const Object& module, const Object& arguments);

class Watched {
 public:
  // Takes a `Description` of isograd/_graphs/_graph.py.
  explicit Watched(const Object& description);

  // `call` runs the function of that graph. It starts and ends with the interpreter's lock.
  void run(const CapturedGraph& graph, int device, int threads, const std::function<void(Watcher*)>& call) const;

 private:
  [[nodiscard]] const debug::GraphNotes& notes(const CapturedGraph& graph) const;

  Object python_notes_;
  mutable std::shared_ptr<debug::GraphNotes> notes_;  // Made when first needed.
};

}  // namespace isograd::python
