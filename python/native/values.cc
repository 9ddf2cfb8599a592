#include "python/native/values.h"

#include "base/error.h"
#include "python/native/bridge.h"

namespace isograd::python {
namespace {

Object list_of(const Dims& dims) {
  return make_list(std::ssize(dims), [&](int64_t axis) { return from_integer(dims[axis]); });
}

Object alias(const Object& base, const HostTensor& tensor) {
  const Layout& layout = tensor.layout();
  return bridge().alias(base, from_integer(static_cast<int>(tensor.dtype())), list_of(layout.shape),
                        list_of(layout.strides), Object::own(PyLong_FromVoidPtr(tensor.address(layout.offset))));
}

// As elements of `dtype`, or as bytes where those would leave some over or cannot be handed to PyTorch.
HostTensor all_of(const std::shared_ptr<Storage>& storage, DType dtype) {
  if (storage->bytes() % byte_size(dtype) != 0 || !torch_takes(dtype)) dtype = DType::kU8;
  return {dtype, Layout::row_major({storage->bytes() / byte_size(dtype)}), storage};
}

bool fills_storage(const HostTensor& tensor) {
  const auto [start, end] = tensor.layout().span();
  return start == 0 && end * byte_size(tensor.dtype()) == tensor.storage()->bytes();
}

}  // namespace

Datum Values::from_python(Object object) {
  if (std::optional<Elements> elements = elements_of(object, device_)) {
    // DLPack does not tell of a lazy conjugation.
    if (is_stored(impl_of(object), *elements) && !is_complex(elements->dtype))
      return borrow(std::move(object), std::move(*elements));
    object = bridge().plain(object);
    elements = elements_of(object, device_);
    if (elements && is_stored(impl_of(object), *elements)) return borrow(std::move(object), std::move(*elements));
    fail("a tensor's elements are not in memory; its storage may have been resized");
  }
  PyObject* const pointer = object.get();
  if (object.is_none()) return {};
  if (PyBool_Check(pointer)) return {pointer == Py_True};
  if (PyLong_Check(pointer)) return {object.integer()};
  if (PyFloat_Check(pointer)) return {PyFloat_AsDouble(pointer)};
  if (PyComplex_Check(pointer))
    return {Data{{std::string("complex")}, {PyComplex_RealAsDouble(pointer)}, {PyComplex_ImagAsDouble(pointer)}}};
  if (PyList_Check(pointer) || PyTuple_Check(pointer)) {
    Data items(object.size());
    for (int64_t i = 0; i < std::ssize(items); ++i) items[i] = from_python(object[i]);
    return {std::move(items)};
  }
  borrowed_.push_back({std::move(object)});
  return {Handle{unowned(pointer)}};
}

std::shared_ptr<Storage> Values::adopt(Object tensor) {
  std::optional<Elements> elements = elements_of(tensor, device_);
  require(elements && elements->on_device, "PyTorch did not allocate a tensor on GPU ", device_);
  const Datum datum = borrow(std::move(tensor), std::move(*elements));
  borrowed_.back().is_unseen = true;
  return std::get<HostTensor>(datum.value).storage();
}

Datum Values::borrow(Object object, Elements elements) {
  std::byte* start = elements.first;
  int64_t bytes = elements.layout.span().second * byte_size(elements.dtype);
  if (whole_storages_) {
    const std::span<std::byte> storage = storage_of(impl_of(object));
    start = storage.data();
    bytes = std::ssize(storage);
    elements.layout.offset = object.attribute("storage_offset")().integer();
  }
  Borrowed& entry = borrowed_.emplace_back(Borrowed{std::move(object)});
  entry.tensor.emplace(elements.dtype, std::move(elements.layout),
                       std::make_shared<Storage>(start, bytes, unowned(&entry), elements.on_device));
  return {*entry.tensor};
}

Object Values::to_python(const Datum& datum, bool reuses_objects) {
  const auto& value = datum.value;
  if (const auto* tensor = std::get_if<HostTensor>(&value)) return to_tensor(*tensor, reuses_objects);
  if (const auto* integer = std::get_if<int64_t>(&value)) return from_integer(*integer);
  if (const auto* real = std::get_if<double>(&value)) return Object::own(PyFloat_FromDouble(*real));
  if (const auto* truth = std::get_if<bool>(&value)) return Object::share(*truth ? Py_True : Py_False);
  if (const auto* handle = std::get_if<Handle>(&value)) {
    return Object::share(static_cast<PyObject*>(handle->object.get()));
  }
  if (const auto* items = std::get_if<Data>(&value)) {
    return make_list(std::ssize(*items), [&](int64_t i) { return to_python((*items)[i], reuses_objects); });
  }
  require_supported(std::holds_alternative<None>(value), "a result that is neither a tensor nor a number");
  return none();
}

Object Values::to_tensor(const HostTensor& tensor, bool reuses_objects) {
  const std::shared_ptr<Storage>& storage = tensor.storage();
  if (is_borrowed(*storage)) {
    const auto& entry = *static_cast<const Borrowed*>(storage->owner().get());
    const bool is_same = entry.tensor->dtype() == tensor.dtype() && entry.tensor->layout() == tensor.layout();
    return is_same && (std::exchange(entry.is_unseen, false) || reuses_objects) ? entry.object
                                                                                : alias(entry.object, tensor);
  }
  const bool is_whole = fills_storage(tensor) && torch_takes(tensor.dtype());
  if (const auto found = lent_.find(storage.get()); found != lent_.end()) return alias(found->second, tensor);
  if (is_whole && storage.use_count() == 1) return to_torch(tensor, device_);
  const Object& base = lent_[storage.get()] = to_torch(is_whole ? tensor : all_of(storage, tensor.dtype()), device_);
  return is_whole ? base : alias(base, tensor);
}

void Values::sweep() {
  lent_.clear();
  for (Borrowed& entry : borrowed_) {
    if (entry.tensor && entry.tensor->storage().use_count() == 1) entry = {};
  }
}

}  // namespace isograd::python
