// A captured graph that can be called with any inputs. It is cut into segments at the host's calls and wherever a value
// becomes a size, and each segment is compiled when it is reached, for the types, sizes and strides that it meets.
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

  // `is_host_call` picks the calls that Host::call runs. Nothing is lowered or compiled yet.
  explicit Function(CapturedGraph graph, const NodeTest& is_host_call = {});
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

  [[nodiscard]] const CapturedGraph& graph() const;
  [[nodiscard]] int input_count() const;
  // How many programs it has compiled so far. It keeps a bounded number of them.
  [[nodiscard]] int64_t compile_count() const;

 private:
  class Driver;
  std::unique_ptr<Driver> driver_;
};

}  // namespace isograd
