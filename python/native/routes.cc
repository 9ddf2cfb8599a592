#include "python/native/routes.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <exception>

#include "base/error.h"
#include "python/native/bridge.h"
#include "python/native/call.h"
#include "python/native/signature.h"
#include "python/native/values.h"

namespace isograd::python {
namespace {

using c10::IValue;
using c10::KeySet;
using c10::OperatorHandle;
using c10::Stack;

// A hash table from a few words to a value. It only grows, and never ends, so it needs no lock, in a forked child
// either.
template <typename Value>
class Table {
 public:
  using Key = std::span<const int64_t>;

  [[nodiscard]] const Value* find(Key key) const {
    const Entry* entry = buckets_[bucket_of(key)].load(std::memory_order_acquire);
    while (entry != nullptr && !std::ranges::equal(entry->key, key)) entry = entry->next;
    return entry == nullptr ? nullptr : &entry->value;
  }

  // It does nothing once the table is full.
  void add(Key key, Value value) {
    if (size_++ >= kMostEntries) return;
    std::atomic<const Entry*>& bucket = buckets_[bucket_of(key)];
    auto* const entry = new Entry{{key.begin(), key.end()}, std::move(value), bucket.load()};
    while (!bucket.compare_exchange_weak(entry->next, entry)) {
    }
  }

 private:
  static constexpr int kBucketBits = 12;
  // A training script has a few hundred routes. This bounds the memory of one whose lists have ever new lengths.
  static constexpr int64_t kMostEntries = 1 << 16;

  struct Entry {
    std::vector<int64_t> key;
    Value value;
    const Entry* next;
  };

  static size_t bucket_of(Key key) {
    uint64_t hash = 0;
    for (const int64_t word : key) hash = (std::rotl(hash, 5) ^ static_cast<uint64_t>(word)) * 0x9E3779B97F4A7C15;
    return hash >> (64 - kBucketBits);
  }

  std::array<std::atomic<const Entry*>, 1 << kBucketBits> buckets_{};
  std::atomic<int64_t> size_ = 0;
};

// An `Entrance` of isograd/_graphs/_routes.py.
struct Entrance {
  const PyObject* overload;
  std::vector<Parameter> parameters;
  int64_t result_count;
  bool always_passes;
  bool is_composite;
  bool takes_no_tensors;
  // Only above autograd.
  c10::Kernel slow;
  c10::Kernel pytorchs;
};

struct Route {
  const Callable* callable = nullptr;  // Null for PyTorch's kernel.
  std::vector<int64_t> places;         // For each of its inputs, the argument's place.
  std::vector<int64_t> returned;       // The places of the arguments that it writes, and gives as its results.
  std::vector<int64_t> written_lists;  // The places of the lists whose tensors it writes.

  [[nodiscard]] bool only_writes() const { return !returned.empty() || !written_lists.empty(); }
};

constinit const Route kPassing;

constinit Table<Entrance> entrances;  // By the operator and the mode.
constinit Table<Route> routes;        // By the entrance and the signature.

std::array<int64_t, 2> key_of(const void* op, const PyObject* mode) {
  return {std::bit_cast<int64_t>(op), std::bit_cast<int64_t>(mode)};
}

// A Python exception on its way through code that does not hold the interpreter's lock.
struct FetchedError {
  PyObject* type = nullptr;
  PyObject* value = nullptr;
  PyObject* traceback = nullptr;
};

// What passes between a call that takes the slow way and Python's `teach`.
struct Lesson {
  const Entrance* entrance = nullptr;  // Null if there is nothing to learn and nothing to report.
  Signature signature;
  std::exception_ptr failure;
  std::optional<Route> route;
};

constinit thread_local Lesson* current_lesson = nullptr;

bool can_make(const IValue& result) {
  if (result.tag() != c10::Tag::kTensor) return false;
  if (!result.is_defined()) return true;
  const std::optional<DType> dtype = result.dtype();
  return dtype && torch_takes(*dtype);
}

// An operator that Python calls meanwhile must not see an outer call's lesson, so even an empty one takes its place.
void take_slow_way(const c10::Kernel& slow, const OperatorHandle& op, KeySet keys, Stack& stack, Lesson& lesson) {
  struct Restore {
    ~Restore() { current_lesson = outer; }
    Lesson* outer;
  };
  const Restore restore{std::exchange(current_lesson, &lesson)};
  slow(op, keys, stack);
  if (!lesson.route) return;
  const std::span<const IValue> results = stack.top(lesson.entrance->result_count);
  if (lesson.route->callable == nullptr || lesson.route->only_writes() ||
      (!results.empty() && std::ranges::all_of(results, can_make))) {
    routes.add(lesson.signature, std::move(*lesson.route));
  }
}

// Null if there is none. `lesson` is then ready for one, if the call can have one at all.
const Route* find_route(const Entrance& entrance, const Stack& stack, Lesson& lesson) {
  const std::span<const IValue> arguments = stack.top(std::ssize(entrance.parameters));
  if (!entrance.takes_no_tensors && !are_plain(arguments)) return nullptr;
  if (entrance.always_passes) return &kPassing;
  lesson.signature = {std::bit_cast<int64_t>(&entrance), c10::default_dtype()};
  if (!append_signature(lesson.signature, arguments, entrance.parameters)) return nullptr;
  const Route* route = routes.find(lesson.signature);
  if (route == nullptr) lesson.entrance = &entrance;
  return route;
}

class EagerHost final : public Host {
 public:
  uint64_t random_key() override {
    const c10::Skipping skipping = c10::Skipping::past_modes();
    const Locked locked;
    try {
      return static_cast<uint64_t>(bridge().random_key_below_modes().integer());
    } catch (const PythonError&) {
      FetchedError error;
      PyErr_Fetch(&error.type, &error.value, &error.traceback);
      throw error;  // NOLINT(misc-throw-by-value-catch-by-reference)
    }
  }
};

// PyTorch takes the results of an operator that is no view to share no memory, with the arguments or with each other.
IValue to_result(const Datum& datum, std::span<const Datum> earlier) {
  if (std::holds_alternative<None>(datum.value)) return IValue::own(nullptr);
  const auto* tensor = std::get_if<HostTensor>(&datum.value);
  invariant(tensor != nullptr, "an operator's result is no tensor");
  const auto shares_storage = [&](const Datum& other) {
    const auto* first = std::get_if<HostTensor>(&other.value);
    return first != nullptr && first->storage() == tensor->storage();
  };
  if (!is_borrowed(*tensor->storage()) && std::ranges::none_of(earlier, shares_storage)) return IValue::own(tensor);
  const HostTensor copy = with_strides(*tensor, tensor->layout().strides, "a result");
  return IValue::own(&copy);
}

bool is_empty(const IValue& tensor) {
  if (tensor.tag() != c10::Tag::kTensor || !tensor.is_defined()) return true;
  const std::optional<Elements> elements = tensor.elements();
  return !elements || elements->layout.count() == 0;
}

// Replaces the arguments by the results of a route that has only written to some.
void finish_writes(const Route& route, std::span<const IValue> arguments, Stack& stack) {
  // PyTorch leaves it to the kernel to tell autograd of writes to lists.
  for (const int64_t place : route.written_lists) {
    for (const IValue& tensor : arguments[place].items()) tensor.increment_version();
  }
  stack.keep_of_top(std::ssize(arguments), route.returned);
}

// Returns false, having done nothing, if the elements of a tensor are not in memory, or an `out` awaits its size.
bool compute(const Entrance& entrance, const Route& route, Stack& stack) {
  const std::span<const IValue> arguments = stack.top(std::ssize(entrance.parameters));
  if (std::ranges::any_of(route.returned, [&](int64_t at) { return at > 0 && is_empty(arguments[at]); })) return false;
  Data inputs;
  inputs.reserve(route.places.size() + 1);  // With room for the result's register.
  for (const int64_t place : route.places) {
    std::optional<Datum> input = borrow(arguments[place]);
    if (!input) return false;
    inputs.push_back(std::move(*input));
  }
  EagerHost host;
  const Data returned = route.callable->call_on_host(std::move(inputs), c10::thread_count(), host);

  if (route.only_writes()) {
    finish_writes(route, arguments, stack);
    return true;
  }
  const auto* several = std::get_if<Data>(&returned[0].value);
  const std::span<const Datum> data = several != nullptr ? *several : returned;
  invariant(std::ssize(data) == entrance.result_count, "an operator has a wrong number of results");
  absl::InlinedVector<IValue, 4> results;
  for (size_t i = 0; i < data.size(); ++i) results.push_back(to_result(data[i], data.first(i)));
  stack.replace_above(stack.size() - std::ssize(arguments), results);
  return true;
}

// Returns false if the call must take the slow way after all. The stack is then as before.
bool follow(const Entrance& entrance, const Route& route, const OperatorHandle& op, KeySet keys, Stack& stack,
            Lesson& lesson) {
  if (route.callable == nullptr && entrance.is_composite) {
    c10::decompose(op, keys, stack);
    return true;
  }
  // A second try after a failure could write an element twice, and a `Backup` cannot hold an object.
  if (route.callable == nullptr && (route.only_writes() || entrance.takes_no_tensors)) {
    c10::run_below_modes(op, keys, stack);
    return true;
  }
  if (route.callable == nullptr) return c10::try_below_modes(op, keys, stack, std::ssize(entrance.parameters));
  try {
    return Callable::runs_as_usual() && compute(entrance, route, stack);
  } catch (const std::exception&) {
    lesson.failure = std::current_exception();
  } catch (const FetchedError&) {
    lesson.failure = std::current_exception();
  }
  lesson.entrance = &entrance;
  return false;
}

// The kernel for the Python key.
void before_modes(void* /*functor*/, const OperatorHandle& op, KeySet keys, Stack* stack) {
  Lesson lesson;
  const Entrance* entrance = entrances.find(key_of(op.identity, c10::only_mode()));
  const Route* route = entrance == nullptr ? nullptr : find_route(*entrance, *stack, lesson);
  if (route == nullptr || !follow(*entrance, *route, op, keys, *stack, lesson)) {
    take_slow_way(c10::python_fallback(), op, keys, *stack, lesson);
  }
}

// The kernel for autograd's key, where a formula in Python would leave most calls to PyTorch's composite kernel.
void before_formula(void* /*functor*/, const OperatorHandle& op, KeySet keys, Stack* stack) {
  Lesson lesson;
  const Entrance& entrance = *entrances.find(key_of(op.identity, Py_None));
  if (find_route(entrance, *stack, lesson) == nullptr) {
    take_slow_way(entrance.slow, op, keys, *stack, lesson);
  } else {
    entrance.pytorchs(op, keys, *stack);
  }
}

// The tables point to such objects.
const PyObject* keep_for_good(Object object) { return object.release(); }

}  // namespace

Object connect_dispatcher(const Object& /*module*/, const Object& interface) {
  c10::connect(interface);
  return none();
}

Object add_operator(const Object& /*module*/, const Object& description) {
  Entrance entrance{.overload = keep_for_good(description.attribute("overload")),
                    .result_count = description.attribute("result_count").integer(),
                    .always_passes = description.attribute("always_passes").integer() != 0,
                    .is_composite = description.attribute("is_composite").integer() != 0,
                    .takes_no_tensors = description.attribute("takes_no_tensors").integer() != 0};
  const Object defaults = description.attribute("defaults");
  const Object are_enums = description.attribute("are_enums");
  Values values(kNoDevice, false);
  for (int64_t i = 0; i < defaults.size(); ++i) {
    entrance.parameters.push_back({values.from_python(defaults[i]), are_enums[i].integer() != 0});
  }
  const Object mode = description.attribute("mode");
  if (mode.is_none()) {
    entrance.slow = c10::Kernel::from_python(description.attribute("slow"));
    entrance.pytorchs = c10::Kernel::from_python(description.attribute("pytorchs"));
  }
  const void* const op = PyLong_AsVoidPtr(description.attribute("identity").get());
  entrances.add(key_of(op, keep_for_good(mode)), std::move(entrance));
  return Object::own(PyLong_FromVoidPtr(reinterpret_cast<void*>(mode.is_none() ? before_formula : before_modes)));
}

Object teach(const Object& /*module*/, const Object& arguments) {
  Lesson* const lesson = current_lesson;
  if (lesson == nullptr || lesson->entrance == nullptr || lesson->entrance->overload != arguments[0].get())
    return none();
  try {
    if (lesson->failure) std::rethrow_exception(std::exchange(lesson->failure, nullptr));
  } catch (const FetchedError& error) {
    PyErr_Restore(error.type, error.value, error.traceback);
    throw PythonError{};
  }
  Route route{.places = integers_of(arguments[2]),
              .returned = integers_of(arguments[3]),
              .written_lists = integers_of(arguments[4])};
  if (const Object function = arguments[1]; !function.is_none()) {
    route.callable = &callable_of(function);
    if (route.callable->names_storage()) return none();
    keep_for_good(function);
  }
  lesson->route = std::move(route);
  return none();
}

}  // namespace isograd::python
