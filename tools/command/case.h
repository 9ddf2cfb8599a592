// A graph's text and its inputs, as they come from the user's files, and the steps from there to a call.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "frontend/aten/lower.h"
#include "ir/captured.h"
#include "ir/tensor/safetensors.h"
#include "runtime/primitive.h"
#include "runtime/runnable.h"
#include "runtime/uses.h"

namespace isograd {

struct Case {
  std::string file;
  std::string text;                  // FX text, or a primitive graph's.
  std::string choice;                // Which graph of several.
  std::optional<TensorFile> inputs;  // Without them, inputs are seeded.
  bool is_export = false;            // Then `inputs` has its state too.
  std::optional<Symbols> example;    // The sizes at which an export's arguments were seeded, if they were.

  [[nodiscard]] bool is_seeded() const { return !inputs || example; }
};

struct CaseFiles {
  std::filesystem::path graph;
  std::filesystem::path inputs;  // May be empty.
  std::filesystem::path state;   // Empty unless the graph is an export's.
};

// Whether it holds the folders of recorded calls.
bool is_recording(const std::filesystem::path& folder);

// `graph` is a file, or a folder with graph.fx or graph.ir. Unless `inputs` is given, a file of either name takes the
// inputs.safetensors beside it, if there is one. An export takes only its own state.
CaseFiles find_case(const std::filesystem::path& graph, const std::filesystem::path& inputs = {});

Case load_case(const CaseFiles& files, std::string choice = {});

struct BoundCase {
  std::optional<CapturedGraph> captured;
  Signature signature;
  Graph primitive;                      // In place of those two, for a graph.ir.
  std::optional<HostTensor> generator;  // The state from which an export draws.
};

// Parses the text, and matches the tensors to its inputs. It allocates no tensor.
BoundCase bind_case(const Case& source);

// The memory to call it with. It may be the case's own, which a call may write to.
Storages case_inputs(const Case& source, const BoundCase& bound);

// A Specialization, unless the graph is primitive.
std::unique_ptr<Runnable> make_runnable(BoundCase bound, const BackendChoice& backend,
                                        const CompileHook& compiler = compile_if_results_fit);

// The whole call as one graph, which is what a graph.ir holds. It allocates no tensor, unless a size depends on data.
Graph exported_graph(const Case& source, const BoundCase& bound);

}  // namespace isograd
