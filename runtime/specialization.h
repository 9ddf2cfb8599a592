// A Function specialised to one Signature: what the command runs, checks, times and explains, and what replays a
// recorded call. It calls the Function as the C API, the tape and PyTorch do, so a tool sees the programs that users
// run. It adds only what a file needs: inputs and results go by key, and random keys come from the signature.
#pragma once

#include <vector>

#include "frontend/aten/lower.h"
#include "runtime/function.h"
#include "runtime/primitive.h"
#include "runtime/runnable.h"

namespace isograd {

// Its results are "output.N", and then "mutated.KEY" and "grad.KEY" in the order of the inputs. A call takes one
// Storage for each of the signature's. If its random keys are those of a `generator`'s state, a call that draws any
// gives the state after them last.
class Specialization final : public Runnable {
 public:
  Specialization(CapturedGraph graph, Signature signature, const BackendChoice& backend,
                 CompileHook compiler = compile_if_results_fit, std::optional<HostTensor> generator = {});

  bool prepare(Host& host) override;
  void call(const Storages& inputs, Host& host, std::vector<NamedTensor>* results) override;

 private:
  class Caller;

  // A node that is not a call. A Python object has no value.
  struct Parameter {
    const CapturedNode* node;
    const decltype(Signature::inputs)::mapped_type* value;
  };

  [[nodiscard]] Data arguments(const Storages& inputs) const;
  void name_results(const Data& outputs, const Storages& inputs, const Caller& caller,
                    std::vector<NamedTensor>& results) const;

  Function function_;
  Signature signature_;
  BackendChoice backend_;
  std::optional<HostTensor> generator_;
  std::vector<Parameter> parameters_;
};

// The primitive graphs that a call runs are those of its segments, which read numbers and random keys at run time.
// This is the whole call as one self-contained graph instead, with those as constants: the form to save or analyse.
// `inputs` is called only if a size depends on the inputs' elements.
Lowered export_call(const CapturedGraph& graph, const Signature& signature, const std::function<Storages()>& inputs);

}  // namespace isograd
