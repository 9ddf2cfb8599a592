#include "runtime/backend.h"

#include <algorithm>
#include <array>

#include "interpreter/interpreter.h"
#include "ir/error.h"
#include "ir/limits.h"
#include "ir/math/float_environment.h"

namespace isograd {
namespace {

constexpr std::string_view kInterpreter = "interpreter";

using Choices = std::vector<BackendChoice>;

struct Backend {
  std::string_view name;
  Choices (*choices)(const std::vector<int>& thread_counts);  // Those that this machine can run.
  std::unique_ptr<Executable> (*compile)(const Graph& graph, const BackendChoice& choice);
};

constexpr std::array kBackends = {
    Backend{kInterpreter, [](const std::vector<int>&) { return Choices{{std::string(kInterpreter), "", 1}}; },
            [](const Graph& graph, const BackendChoice&) { return interpreter::compile(graph); }},
};

const Backend& backend_named(std::string_view name) {
  const auto* found = std::ranges::find(kBackends, name, &Backend::name);
  if (found != kBackends.end()) return *found;
  std::string names;
  for (const Backend& backend : kBackends) names += cat(names.empty() ? "" : ", ", backend.name);
  fail("there is no back end '", name, "'; the back ends are ", names);
}

}  // namespace

std::vector<std::string> backend_names() {
  std::vector<std::string> names;
  names.reserve(kBackends.size());
  for (const Backend& backend : kBackends) names.emplace_back(backend.name);
  return names;
}

BackendChoice resolve(BackendChoice choice, std::string* /*notice*/) {
  require(choice.threads >= 0 && choice.threads <= kMaxThreads, "threads must be from 1 to ", kMaxThreads);
  choice.name = backend_named(choice.name.empty() ? kInterpreter : choice.name).name;
  return {choice.name, "", 1};
}

Choices all_choices(const std::vector<int>& thread_counts) {
  Choices choices;
  for (const Backend& backend : kBackends)
    std::ranges::copy(backend.choices(thread_counts), std::back_inserter(choices));
  return choices;
}

std::string to_string(const BackendChoice& choice) {
  if (choice.isa.empty()) return choice.name;
  return cat(choice.name, " ", choice.isa, ", ", choice.threads, choice.threads == 1 ? " thread" : " threads");
}

std::unique_ptr<Executable> compile(const Graph& graph, const BackendChoice& choice) {
  const FloatEnvironment environment;
  const BackendChoice resolved = resolve(choice);
  return backend_named(resolved.name).compile(graph, resolved);
}

}  // namespace isograd
