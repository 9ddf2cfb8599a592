#include "python/native/call.h"

#include <algorithm>
#include <atomic>

#include "base/error.h"
#include "base/limits.h"
#include "frontend/aten/storage_names.h"
#include "python/native/bridge.h"
#include "python/native/graph.h"
#include "python/native/values.h"

namespace isograd::python {
namespace {

std::vector<Object> items_of(const Object& list) {
  std::vector<Object> items(list.size());
  for (int64_t i = 0; i < std::ssize(items); ++i) items[i] = list[i];
  return items;
}

std::unordered_map<int, Object> by_node(const Object& pairs) {
  std::unordered_map<int, Object> calls;
  for (const Object& pair : items_of(pairs)) calls.emplace(pair[0].integer(), pair[1]);
  return calls;
}

Object tuple_of(const Dims& dims) {
  const Object list = make_list(std::ssize(dims), [&](int64_t axis) { return from_integer(dims[axis]); });
  return Object::own(PyList_AsTuple(list.get()));
}

constexpr const char* kCapsuleName = "isograd.Callable";

std::atomic<bool> emulates_gpu = false;

struct Gpu {
  void* stream;
  Object empty;  // Makes a tensor of a shape, strides and a type.
};

BackendChoice backend_for(int device) {
  if (device != kNoDevice) return resolve({.name = "cuda", .device = device});
  std::string notice;
  BackendChoice choice = resolve({.threads = 1}, &notice);
  if (!notice.empty() && PyErr_WarnEx(PyExc_UserWarning, cat("isograd: ", notice).c_str(), 1) != 0) throw PythonError{};
  return choice;
}

}  // namespace

Object emulate_gpu(const Object& /*module*/, const Object& is_on) {
  emulates_gpu = is_on.integer() != 0;
  return none();
}

// The interpreter's lock is free while this lives, but within its methods.
class Callable::TorchHost final : public Host {
 public:
  TorchHost(const Callable& callable, Values& values, const std::optional<Gpu>& gpu)
      : callable_(callable), values_(values), gpu_(gpu) {}

  Datum call(int index, const CapturedNode& /*node*/, Data args) override {
    const Unlocked::Pause locked(unlocked_);
    const Object list = values_.to_argument({std::move(args)});
    values_.sweep();
    return values_.from_python(callable_.host_calls_.at(index)(list));
  }

  uint64_t random_key() override {
    const Unlocked::Pause locked(unlocked_);
    return static_cast<uint64_t>(bridge().random_key().integer());
  }

  void release_dropped() override {
    const Unlocked::Pause locked(unlocked_);
    values_.sweep();
  }

  [[nodiscard]] std::optional<void*> stream() const override {
    return gpu_ ? std::optional(gpu_->stream) : std::nullopt;
  }

  // PyTorch's allocator knows when work on a stream has finished with a block.
  std::shared_ptr<Storage> allocate(int64_t bytes) override {
    return allocate_tensor(DType::kU8, Layout::row_major({bytes}));
  }

  std::shared_ptr<Storage> allocate_tensor(DType dtype, const Layout& layout) override {
    if (!gpu_) return nullptr;
    const Unlocked::Pause locked(unlocked_);
    return values_.adopt(
        gpu_->empty(tuple_of(layout.shape), tuple_of(layout.strides), bridge().dtypes[static_cast<int>(dtype)]));
  }

 private:
  const Callable& callable_;
  Values& values_;
  const std::optional<Gpu>& gpu_;
  Unlocked unlocked_;
};

Callable::Callable(const Object& description)
    : host_calls_(by_node(description.attribute("host_calls"))),
      function_(
          read_graph(description.attribute("name"), description.attribute("nodes"), description.attribute("results")),
          [this](const CapturedNode& node) { return host_calls_.contains(node.line - 1); }),
      constants_(items_of(description.attribute("constants"))),
      picks_(integers_of(description.attribute("picks"))),
      unguarded_(integers_of(description.attribute("unguarded"))),
      names_storage_(aten::names_storage(function_.graph())),
      device_(static_cast<int>(description.attribute("device").integer())),
      backend_(backend_for(device_)),
      watched_(description) {}

std::vector<Object> Callable::take_inputs(const Object& inputs) const {
  std::vector<Object> objects = items_of(inputs);
  const int64_t wanted = function_.input_count() - std::ssize(constants_);
  require(std::ssize(objects) == wanted, "the graph takes ", wanted, " inputs, not ", objects.size());
  if (PyList_SetSlice(inputs.get(), 0, wanted, nullptr) != 0) throw PythonError{};
  objects.insert(objects.end(), constants_.begin(), constants_.end());
  for (const int64_t input : unguarded_) objects.at(input) = bridge().plain(objects.at(input));
  return objects;
}

BackendChoice Callable::on_threads(int64_t threads) const {
  BackendChoice backend = backend_;
  backend.threads = static_cast<int>(std::min<int64_t>(threads, kMaxThreads));
  return backend;
}

bool Callable::runs_as_usual() { return choose_aids == nullptr && !emulates_gpu; }

Data Callable::call_on_host(Data inputs, int threads, Host& host) const {
  return function_.call(std::move(inputs), on_threads(threads), host);
}

Object Callable::call(const Object& inputs) const {
  std::vector<Object> objects = take_inputs(inputs);
  std::vector<Object> returned(picks_.size());
  for (size_t i = 0; i < picks_.size(); ++i) {
    if (picks_[i] < 0) returned[i] = objects.at(~picks_[i]);
  }
  Values values(device_, names_storage_);
  Data data;
  data.reserve(objects.size());
  for (Object& object : objects) data.push_back(values.from_python(std::move(object)));

  BackendChoice backend;
  std::optional<Gpu> gpu;
  if (device_ == kNoDevice && emulates_gpu) {
    backend = resolve({.name = "cuda-emulated"});
  } else if (device_ == kNoDevice) {
    backend = on_threads(bridge().thread_count().integer());
  } else {
    backend = backend_;
    const Object found = bridge().cuda_stream_and_allocator(from_integer(device_));
    gpu = Gpu{PyLong_AsVoidPtr(found[0].get()), found[1]};
  }
  const auto run = [&](Watcher* watcher) {
    TorchHost host(*this, values, gpu);
    data = function_.call(std::move(data), backend, host, watcher);
  };
  choose_aids == nullptr ? run(nullptr) : watched_.run(function_.graph(), device_, backend.threads, run);

  std::vector<Object> results;
  results.reserve(data.size());
  for (const Datum& datum : data) results.push_back(values.to_result(datum));
  return make_list(std::ssize(picks_),
                   [&](int64_t i) { return picks_[i] < 0 ? std::move(returned[i]) : results.at(picks_[i]); });
}

Object make_capsule(const Object& description) {
  return Object::own(PyCapsule_New(new Callable(description), kCapsuleName, [](PyObject* ending) {
    delete static_cast<Callable*>(PyCapsule_GetPointer(ending, kCapsuleName));
  }));
}

const Callable& callable_in(const Object& capsule) {
  const void* const callable = PyCapsule_GetPointer(capsule.get(), kCapsuleName);
  if (callable == nullptr) throw PythonError{};
  return *static_cast<const Callable*>(callable);
}

const Callable& callable_of(const Object& function) {
  return callable_in(Object::share(PyCFunction_GetSelf(function.get())));
}

}  // namespace isograd::python
