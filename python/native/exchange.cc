#include "python/native/exchange.h"

#include <array>
#include <cstring>

#include "python/native/bridge.h"
#include "runtime/api/dlpack.h"

namespace isograd::python {
namespace {

// These two are of DLPack 1, which Debian's header predates.
struct VersionedTensor {
  std::array<uint32_t, 2> version;
  void* context;
  void (*deleter)(VersionedTensor*);
  uint64_t flags;
  DLTensor tensor;
};

struct ExchangeApi {
  std::array<uint32_t, 2> version;
  void* previous;
  void* allocate;
  void* from_object;
  int (*to_object)(VersionedTensor* tensor, void** object);
  int (*view_object)(void* object, DLTensor* tensor);
};

// Null on the older releases of PyTorch, which pass a capsule for each tensor.
const ExchangeApi* exchange_api() {
  static const ExchangeApi* const api = []() -> const ExchangeApi* {
    constexpr const char* kName = "dlpack_exchange_api";
    PyObject* const capsule = bridge().exchange_api.get();
    if (PyCapsule_IsValid(capsule, kName) == 0) return nullptr;
    const auto* found = static_cast<const ExchangeApi*>(PyCapsule_GetPointer(capsule, kName));
    return found->version[0] == 1 && found->view_object != nullptr ? found : nullptr;
  }();
  return api;
}

// The members of PyTorch's objects that DLPack does not reach. isograd/_torch/_storages.py finds where they lie.
class Internals {
 public:
  [[nodiscard]] TensorImpl* impl_of(const Object& tensor) const {
    return load<TensorImpl*>(reinterpret_cast<std::byte*>(tensor.get()) + tensor_);
  }

  [[nodiscard]] std::span<std::byte> memory(const TensorImpl* tensor) const {
    const std::byte* storage = storage_in(tensor);
    return {load<std::byte*>(storage + data_), load<size_t>(storage + bytes_)};
  }

  void make_resizable(TensorImpl* tensor) const {
    std::byte* storage = storage_in(tensor);
    std::memcpy(storage + allocator_, &cpu_allocator_, sizeof cpu_allocator_);
    storage[resizable_] = std::byte{1};
  }

 private:
  template <typename T>
  static T load(const std::byte* place) {
    T value;
    std::memcpy(static_cast<void*>(&value), place, sizeof(T));
    return value;
  }

  static int64_t found(const char* name) { return bridge().internals.attribute(name).integer(); }

  [[nodiscard]] std::byte* storage_in(const TensorImpl* tensor) const {
    return load<std::byte*>(reinterpret_cast<const std::byte*>(tensor) + storage_);
  }

  int64_t tensor_ = found("tensor");
  int64_t storage_ = found("storage");
  int64_t data_ = found("data");
  int64_t bytes_ = found("bytes");
  int64_t resizable_ = found("resizable");
  int64_t allocator_ = found("allocator");
  int64_t cpu_allocator_ = found("cpu_allocator");
};

const Internals& internals() {
  static const Internals instance;
  return instance;
}

std::optional<Elements> read(const DLTensor& tensor, int device) {
  const std::optional<DType> dtype = find_dtype(tensor.dtype);
  const DLDeviceType place = tensor.device.device_type;
  const bool on_device = place == kDLCUDA && tensor.device.device_id == device;
  if (!dtype || (!on_device && place != kDLCPU && place != kDLCUDAHost)) return std::nullopt;
  auto* const data = static_cast<std::byte*>(tensor.data);
  return Elements{*dtype, layout_of(tensor), data == nullptr ? nullptr : data + tensor.byte_offset, on_device};
}

// Lives as long as PyTorch's storage does, which may end on any thread.
struct Loan {
  HostTensor tensor;
  std::optional<VersionedTensor> versioned;
  std::optional<DLManagedTensor> legacy;
};

Object through_capsule(DLManagedTensor* tensor) {
  // PyTorch renames the capsule when it takes the tensor.
  constexpr const char* kName = "dltensor";
  const Object capsule = Object::own(PyCapsule_New(tensor, kName, [](PyObject* ending) {
    if (PyCapsule_IsValid(ending, kName) == 0) return;
    auto* const untaken = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(ending, kName));
    untaken->deleter(untaken);
  }));
  return bridge().from_dlpack(capsule);
}

Object hand_over(const HostTensor& tensor, int device) {
  const ExchangeApi* api = exchange_api();
  if (api == nullptr) return through_capsule(lend(tensor, device));
  auto* const loan = new Loan{tensor};
  const DLTensor described = to_dlpack(loan->tensor, device);
  loan->versioned = VersionedTensor{
      {1, 0}, loan, [](VersionedTensor* self) { delete static_cast<Loan*>(self->context); }, 0, described};
  void* object = nullptr;
  if (api->to_object(&*loan->versioned, &object) != 0) throw PythonError{};
  return Object::own(static_cast<PyObject*>(object));
}

}  // namespace

void prepare_exchange() {
  exchange_api();
  internals();
}

TensorImpl* impl_of(const Object& tensor) { return internals().impl_of(tensor); }

std::optional<Elements> elements_of(const Object& object, int device) {
  if (PyObject_TypeCheck(object.get(), reinterpret_cast<PyTypeObject*>(bridge().tensor_type.get())) == 0) return {};
  if (const ExchangeApi* api = exchange_api()) {
    DLTensor tensor;
    if (api->view_object(object.get(), &tensor) == 0) return read(tensor, device);
  } else if (PyObject* made = PyObject_CallFunctionObjArgs(bridge().to_dlpack.get(), object.get(), nullptr)) {
    const Object capsule = Object::own(made);
    return read(static_cast<const DLManagedTensor*>(PyCapsule_GetPointer(made, "dltensor"))->dl_tensor, device);
  }
  if (PyErr_ExceptionMatches(PyExc_Exception) == 0) throw PythonError{};
  PyErr_Clear();  // DLPack cannot describe it.
  const Object bytes_and_type = bridge().float8_as_bytes(object);
  if (bytes_and_type.is_none()) return std::nullopt;
  std::optional<Elements> elements = elements_of(bytes_and_type[0], device);
  if (elements) elements->dtype = static_cast<DType>(bytes_and_type[1].integer());
  return elements;
}

bool torch_takes(DType dtype) { return exchange_api() != nullptr || !is_float8(dtype); }

std::span<std::byte> storage_of(const TensorImpl* tensor) { return internals().memory(tensor); }

bool is_stored(const TensorImpl* tensor, const Elements& elements) {
  if (elements.layout.count() == 0) return true;
  const std::span<std::byte> storage = storage_of(tensor);
  if (elements.first == nullptr || storage.data() == nullptr) return false;
  return elements.first - storage.data() + elements.layout.span().second * byte_size(elements.dtype) <=
         std::ssize(storage);
}

DLManagedTensor* lend(const HostTensor& tensor, int device) {
  auto* const loan = new Loan{tensor};
  return &loan->legacy.emplace(DLManagedTensor{to_dlpack(loan->tensor, device), loan, [](DLManagedTensor* self) {
                                                 delete static_cast<Loan*>(self->manager_ctx);
                                               }});
}

void make_resizable(TensorImpl* tensor) { internals().make_resizable(tensor); }

Object to_torch(const HostTensor& tensor, int device) {
  Object result = hand_over(tensor, device);
  if (!tensor.storage()->on_device()) make_resizable(impl_of(result));
  return result;
}

}  // namespace isograd::python
