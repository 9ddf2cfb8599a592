#include "autograd/tape/kernel.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <random>
#include <ranges>

#include "autograd/modes.h"
#include "autograd/tape/graph_writer.h"
#include "autograd/tape/key.h"
#include "autograd/tape/outline.h"
#include "autograd/tape/recent_cache.h"
#include "autograd/tape/thread_state.h"
#include "autograd/tape/trace.h"
#include "base/error.h"
#include "base/fork_safe.h"
#include "runtime/api/internal_types.h"

namespace isograd::autograd {
namespace {

std::mt19937_64& generator() {
  thread_local std::mt19937_64 instance(0);
  return instance;
}

std::atomic<const BackendChoice*> chosen_backend;

bool is_real(const Argument& argument) { return std::holds_alternative<double>(argument.value); }

// Its inputs are the tensors and then the floats, so that a new learning rate costs no compile.
CapturedGraph graph_of(const Callee& callee, ArgumentList args, size_t tensor_count) {
  GraphWriter writer("eager");
  const auto add_input = [&] { return writer.input("input", cat("input", writer.graph().nodes.size())); };
  for (size_t i = 0; i < tensor_count; ++i) add_input();
  for (Argument& argument : args) {
    if (is_real(argument)) argument = add_input();
  }
  const Argument result = writer.call(callee, std::move(args));
  return std::move(writer).finish(callee.is_in_place ? ArgumentList() : ArgumentList(1, result));
}

// How to run a call: a view needs only its outline, and anything else a function.
struct Kernel {
  std::shared_ptr<const Outline> view;
  std::unique_ptr<const Function> function;
};

Kernel make_kernel(const Callee& callee, const ArgumentList& args, const Tensors& tensors) {
  if (callee.may_view && tensors.size() == 1 && std::ranges::none_of(args, is_real)) {
    std::shared_ptr<const Outline> outline = movable_outline(callee, args, tensors);
    if (outline && outline->is_view) return {.view = std::move(outline)};
  }
  return {.function = std::make_unique<Function>(graph_of(callee, args, tensors.size()))};
}

std::shared_ptr<const Kernel> kernel_for(const Callee& callee, const ArgumentList& args, const Tensors& tensors) {
  Key key(64);
  key.add_address(&callee);
  for (const Argument& argument : args)
    is_real(argument) ? key.add(argument.value.index()) : key.add_constant(argument);
  // One Function keeps only a few programs, while one operator meets many shapes.
  for (const Tensor& tensor : tensors) key.add_layout(array_of(tensor));
  RecentCache<Kernel>& cache = made_once([] { return RecentCache<Kernel>(); });
  return cache.find(std::move(key), [&] { return std::make_shared<const Kernel>(make_kernel(callee, args, tensors)); });
}

const Array& elements_of(const Tensor& tensor) {
  require(contents_of(tensor)->trace == 0, "a tensor from inside compile() has no elements, so it cannot be used here");
  return array_of(tensor);
}

Tensors views_of(const Tensor& operand, const Outline& outline) {
  const Array& array = elements_of(operand);
  Tensors views;
  views.reserve(outline.results.size());
  for (const std::optional<ResultSpec>& view : outline.results) {
    views.push_back(view ? make_alias({view->dtype, placed(*view, array), array.storage()}, contents_of(operand))
                         : Tensor());
  }
  return views;
}

Tensor adopt(Array array, std::span<const Tensor> operands, const Tensors& earlier) {
  if (array.storage().use_count() > 1) {
    const auto shares = [&](const Tensor& other) {
      return other.defined() && array_of(other).storage() == array.storage();
    };
    if (const auto found = std::ranges::find_if(operands, shares); found != operands.end()) {
      return make_alias(std::move(array), contents_of(*found));
    }
    const auto latest_first = std::views::reverse(earlier);
    if (const auto found = std::ranges::find_if(latest_first, shares); found != latest_first.end()) {
      return make_alias(std::move(array), contents_of(*found));
    }
  }
  return make_tensor(std::move(array));
}

Data data_of(const Tensors& tensors, size_t spare) {
  Data data;
  data.reserve(tensors.size() + spare);
  for (const Tensor& tensor : tensors) data.push_back(datum_of(tensor));
  return data;
}

Tensors run_on(const Function& function, Data inputs, const Tensors& operands) {
  RandomHost host;
  Tensors results;
  take_tensors({function.call(std::move(inputs), current_backend(), host)}, operands, results);
  return results;
}

}  // namespace

uint64_t RandomHost::random_key() { return generator()(); }

void manual_seed(uint64_t seed) { generator().seed(seed); }

const BackendChoice& current_backend() {
  if (const BackendChoice* chosen = chosen_backend.load(std::memory_order_acquire)) return *chosen;
  return made_once([] { return resolve({}); });
}

void set_backend(const Backend& backend) {
  // Each choice is kept for good, since another thread may be running on it.
  auto& [mutex, choices] = made_once([] { return std::pair<Mutex, std::list<BackendChoice>>(); });
  const BackendChoice choice = resolve(api::to_internal(backend));
  const std::scoped_lock lock(mutex);
  const auto found = std::ranges::find(choices, choice);
  chosen_backend = found != choices.end() ? &*found : &choices.emplace_back(choice);
}

void take_tensors(Datum value, std::span<const Tensor> operands, Tensors& results) {
  if (auto* array = std::get_if<Array>(&value.value)) {
    results.push_back(adopt(std::move(*array), operands, results));
  } else if (auto* items = std::get_if<Data>(&value.value)) {
    for (Datum& item : *items) take_tensors(std::move(item), operands, results);
  } else {
    require(std::holds_alternative<None>(value.value), "the result is not a tensor");
    results.emplace_back();
  }
}

Datum datum_of(const Tensor& tensor) { return tensor.defined() ? Datum{elements_of(tensor)} : Datum(); }

Tensors run(const Function& function, const Tensors& inputs) { return run_on(function, data_of(inputs, 0), inputs); }

Tensors execute(const Callee& callee, const ArgumentList& args, const Tensors& tensors) {
  if (thread_state.trace != nullptr) return thread_state.trace->append(callee, args, tensors);
  const std::shared_ptr<const Kernel> kernel = kernel_for(callee, args, tensors);
  if (kernel->view) return views_of(tensors[0], *kernel->view);
  Data inputs = data_of(tensors, 2);
  for (const Argument& argument : args) {
    if (const auto* real = std::get_if<double>(&argument.value)) inputs.emplace_back().value = *real;
  }
  try {
    return run_on(*kernel->function, std::move(inputs), tensors);
  } catch (const Error& error) {
    throw without_place(error);
  }
}

}  // namespace isograd::autograd
