#include "tools/command/case.h"

#include "base/error.h"
#include "base/files.h"
#include "base/limits.h"
#include "frontend/fx/parse.h"
#include "ir/math/float_environment.h"
#include "ir/text/text.h"
#include "runtime/bind.h"
#include "runtime/debug/recording.h"
#include "runtime/exported/folder.h"
#include "runtime/exported/generator.h"
#include "runtime/seeded.h"
#include "runtime/specialization.h"

namespace isograd {

namespace fs = std::filesystem;

namespace {

// A tensor of the inputs file takes the place of the state's of that name.
void add_export(const CaseFiles& files, Case& source) {
  exported::Export content = exported::read_export(files.state.parent_path());
  source.text = std::move(content.text);
  source.is_export = true;
  if (!source.inputs) {
    source.example = content.example_sizes;
    source.inputs = {.name = source.file, .tensors = seeded_arguments(content.graph, content.example_sizes)};
  }
  source.inputs->tensors.merge(content.state);
}

void bind_generator(const TensorFile& inputs, BoundCase& bound) try {
  const auto state = inputs.tensors.find(exported::kGeneratorKey);
  if (state == inputs.tensors.end()) return;
  exported::Generator generator(state->second);
  bound.generator = state->second;
  bound.signature.random_keys.resize(bound.captured->nodes.size());  // No node draws more than one.
  for (uint64_t& key : bound.signature.random_keys) key = generator.next_key();
} catch (const Error& error) {
  throw error.within(inputs.name, ": tensor ", exported::kGeneratorKey);
}

}  // namespace

bool is_recording(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / debug::kRecordingLog, ignored) && !fs::exists(folder / "graph.fx", ignored) &&
         !fs::exists(folder / "graph.ir", ignored);
}

CaseFiles find_case(const fs::path& graph, const fs::path& inputs) {
  std::error_code ignored;
  const bool is_folder = fs::is_directory(graph, ignored);
  const fs::path folder = is_folder ? graph : graph.has_parent_path() ? graph.parent_path() : ".";
  if ((is_folder || graph.filename() == exported::kGraphFile) && exported::is_export(folder)) {
    return {folder / exported::kGraphFile, inputs, folder / exported::kStateFile};
  }
  CaseFiles files{graph, inputs};
  if (is_folder) {
    files.graph = graph / (fs::exists(graph / "graph.fx", ignored) ? "graph.fx" : "graph.ir");
    require(!is_recording(graph), graph.string(), ": this is a whole recording; choose the folder of one call in it");
    require(fs::exists(files.graph, ignored), graph.string(), ": the folder has no graph.fx or graph.ir");
  }
  const bool is_sample = files.graph.filename() == "graph.fx" || files.graph.filename() == "graph.ir";
  const fs::path own = files.graph.parent_path() / "inputs.safetensors";
  if (inputs.empty() && is_sample && fs::exists(fs::symlink_status(own, ignored))) files.inputs = own;
  return files;
}

Case load_case(const CaseFiles& files, std::string choice) {
  Case source{files.graph.string(), read_file(files.graph, kMaxGraphFileBytes), std::move(choice)};
  if (!files.inputs.empty()) debug::restore_storages(source.inputs.emplace(read_safetensors(files.inputs)));
  if (!files.state.empty()) add_export(files, source);
  return source;
}

BoundCase bind_case(const Case& source) {
  const FloatEnvironment environment;
  if (is_primitive_text(source.text)) {
    require(source.choice.empty() || source.choice == "0", source.file, ": the file has one graph, and it has no name");
    return {.primitive = parse_graph(source.text, source.file)};
  }
  CapturedGraph captured =
      parse_fx(source.text, source.file, source.choice, source.inputs ? ReproSizes::kSymbolic : ReproSizes::kRecorded);
  Signature signature = source.inputs ? bind_inputs(captured, *source.inputs) : annotated_signature(captured);
  BoundCase bound{std::move(captured), std::move(signature)};
  if (!source.inputs) return bound;
  debug::restore_origins(*bound.captured, *source.inputs);
  if (source.is_export) {
    bind_generator(*source.inputs, bound);
  } else {
    bound.signature.random_keys = debug::recorded_random_keys(*source.inputs);
  }
  return bound;
}

Storages case_inputs(const Case& source, const BoundCase& bound) {
  if (bound.captured) {
    return source.inputs ? place_inputs(*bound.captured, bound.signature, *source.inputs)
                         : seeded_inputs(*bound.captured, bound.signature);
  }
  try {
    return source.inputs ? place_inputs(bound.primitive, *source.inputs) : seeded_inputs(bound.primitive);
  } catch (const Error& error) {
    throw error.within(source.file);
  }
}

std::unique_ptr<Runnable> make_runnable(BoundCase bound, const BackendChoice& backend, const CompileHook& compiler) {
  if (!bound.captured) return std::make_unique<PrimitiveProgram>(std::move(bound.primitive), backend, compiler);
  return std::make_unique<Specialization>(std::move(*bound.captured), std::move(bound.signature), backend, compiler,
                                          std::move(bound.generator));
}

Graph exported_graph(const Case& source, const BoundCase& bound) {
  if (!bound.captured) return bound.primitive;
  return export_call(*bound.captured, bound.signature, [&] { return case_inputs(source, bound); }).graph;
}

}  // namespace isograd
