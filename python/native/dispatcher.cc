#include "python/native/dispatcher.h"

#include <cxxabi.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

namespace isograd::python::c10 {
namespace {

// An at::Tensor. Its destructor has it returned through memory, as PyTorch's is, but releases nothing.
struct Tensor {
  ~Tensor() {}  // NOLINT(modernize-use-equals-default)

  TensorImpl* impl;
};

// The Itanium ABI's __cxa_eh_globals.
struct ExceptionCounts {
  void* caught;
  unsigned uncaught;
};

template <typename T>
T load(const void* object, int64_t offset) {
  T value;
  std::memcpy(static_cast<void*>(&value), static_cast<const std::byte*>(object) + offset, sizeof(T));
  return value;
}

uint64_t word_in(const Object& number) {
  const uint64_t word = PyLong_AsUnsignedLongLong(number.get());
  if (PyErr_Occurred() != nullptr) throw PythonError{};
  return word;
}

// `Interface` in isograd/_torch/_dispatcher.py describes each member.
struct Interface {
  static constexpr size_t kMostNumbers = 128;  // Of tags, and of element types.

  explicit Interface(const Object& found) : source(found) {
    tags.fill(Tag::kOther);
    const Object tag_numbers = found.attribute("tags");
    for (int i = 0; i < tag_numbers.size(); ++i) tags.at(tag_numbers[i].integer()) = static_cast<Tag>(i);
    const Object type_numbers = found.attribute("dtypes");
    for (int i = 0; i < type_numbers.size(); ++i) dtypes.at(type_numbers[i].integer()) = static_cast<DType>(i);
  }

  [[nodiscard]] uint64_t word(const char* name) const { return word_in(source.attribute(name)); }

  template <typename Function>
  [[nodiscard]] Function* function(const char* name) const {
    return std::bit_cast<Function*>(word_in(source.attribute("functions").attribute(name)));
  }

  template <typename T>
  using Getter = int32_t(const void* tensor, T* result);

  Object source;
  std::array<Tag, kMostNumbers> tags;
  std::array<std::optional<DType>, kMostNumbers> dtypes;
  uint32_t tensor_tag = source.attribute("tags")[static_cast<int>(Tag::kTensor)].integer();
  int64_t contents = source.attribute("contents").integer();
  int64_t keys = source.attribute("keys").integer();
  int64_t wrapped_bit = source.attribute("wrapped_bit").integer();
  uint64_t undefined = word("undefined");
  KeySet plain_keys = word("plain_keys");
  KeySet version_key = word("version_key");
  KeySet keys_below_modes = word("keys_below_modes");
  KeySet keys_above_modes = word("keys_above_modes");
  KeySet keys_down_to_modes = word("keys_down_to_modes");
  Kernel python_fallback = Kernel::from_python(source.attribute("python_fallback"));
  Kernel redispatch = Kernel::from_python(source.attribute("redispatch"));

  int64_t (*count_modes)() = function<int64_t()>("count_modes");
  const PyObject* const* const* (*mode_at)(int64_t) = function<const PyObject* const* const*(int64_t)>("mode_at");
  void (*exclude_keys)(void*, KeySet) = function<void(void*, KeySet)>("exclude_keys");
  void (*restore_keys)(void*) = function<void(void*)>("restore_keys");
  int (*thread_count)() = function<int()>("thread_count");
  int8_t (*default_dtype)() = function<int8_t()>("default_dtype");
  void (*increment_version)(const void*) = function<void(const void*)>("increment_version");
  Getter<int64_t>* rank_of = function<Getter<int64_t>>("rank_of");
  Getter<const int64_t*>* shape_of = function<Getter<const int64_t*>>("shape_of");
  Getter<const int64_t*>* strides_of = function<Getter<const int64_t*>>("strides_of");
  Getter<int32_t>* dtype_of = function<Getter<int32_t>>("dtype_of");
  Getter<std::byte*>* address_of = function<Getter<std::byte*>>("address_of");
  Getter<void*>* new_handle = function<Getter<void*>>("new_handle");
  int32_t (*delete_handle)(void*) = function<int32_t(void*)>("delete_handle");
  Tensor (*from_dlpack)(DLManagedTensor*, std::function<void(void*)>) =
      function<Tensor(DLManagedTensor*, std::function<void(void*)>)>("from_dlpack");
  void* (*allocate)(size_t) = function<void*(size_t)>("allocate");
  void (*free)(void*) = function<void(void*)>("free");
  ExceptionCounts* (*exception_counts)() = function<ExceptionCounts*()>("exception_counts");
};

const Interface* interface = nullptr;  // Never destroyed, since the interpreter ends first.

// The getters fail only on tensors that are not plain.
template <typename T>
T get(Interface::Getter<T>* getter, const IValue* tensor) {
  T result{};
  getter(tensor, &result);
  return result;
}

}  // namespace

void connect(const Object& found) {
  if (interface == nullptr) interface = new Interface(found);
}

IValue IValue::own(const HostTensor* tensor) {
  IValue value;
  value.tag_ = interface->tensor_tag;
  value.payload_ = interface->undefined;
  if (tensor == nullptr) return value;
  value.payload_ = std::bit_cast<uint64_t>(interface->from_dlpack(lend(*tensor, kNoDevice), {}).impl);
  make_resizable(value.impl());
  return value;
}

Tag IValue::tag() const { return tag_ < Interface::kMostNumbers ? interface->tags[tag_] : Tag::kOther; }

double IValue::real() const { return std::bit_cast<double>(payload_); }

std::string_view IValue::text() const {
  return {load<const char*>(impl(), interface->contents), load<size_t>(impl(), interface->contents + sizeof(void*))};
}

std::span<const IValue> IValue::items() const {
  const auto [begin, end] = load<std::array<const IValue*, 2>>(impl(), interface->contents);
  return {begin, end};
}

bool IValue::is_defined() const { return payload_ != interface->undefined; }

bool IValue::is_plain() const {
  return !is_defined() || (load<KeySet>(impl(), interface->keys) & ~interface->plain_keys) == 0;
}

bool IValue::is_wrapped_number() const {
  return (load<uint8_t>(impl(), interface->wrapped_bit / 8) >> (interface->wrapped_bit % 8) & 1) != 0;
}

std::optional<DType> IValue::dtype() const {
  const auto number = static_cast<size_t>(get(interface->dtype_of, this));
  return number < Interface::kMostNumbers ? interface->dtypes[number] : std::nullopt;
}

int IValue::rank() const { return static_cast<int>(get(interface->rank_of, this)); }

std::optional<Elements> IValue::elements() const {
  const std::optional<DType> type = dtype();
  if (!type) return std::nullopt;
  const int axes = rank();
  const int64_t* shape = get(interface->shape_of, this);
  const int64_t* strides = get(interface->strides_of, this);
  std::optional<Elements> elements(std::in_place, *type,
                                   Layout{Dims(shape, shape + axes), Dims(strides, strides + axes)},
                                   get(interface->address_of, this), false);
  if (!is_stored(impl(), *elements)) elements.reset();
  return elements;
}

void IValue::increment_version() const {
  if ((load<KeySet>(impl(), interface->keys) & interface->version_key) != 0) interface->increment_version(this);
}

bool IValue::counts_references() const {
  const Tag kind = tag();
  return kind == Tag::kTensor || kind == Tag::kString || kind == Tag::kList;
}

TensorImpl* IValue::impl() const { return std::bit_cast<TensorImpl*>(payload_); }

// A handle of PyTorch's C API is an at::Tensor on the heap. It counts a reference to a string or a list just as well,
// since all three are intrusive_ptr_targets; IValue's own destructor relies on that too.
void IValue::retain() const {
  if (counts_references()) interface->free(get(interface->new_handle, this));
}

void IValue::release() const {
  if (counts_references()) interface->delete_handle(new (interface->allocate(sizeof payload_)) uint64_t(payload_));
}

void Stack::replace_above(int64_t size, std::span<const IValue> values) {
  while (end_ > begin_ + size) (--end_)->release();
  if (capacity_ - end_ < std::ssize(values)) {
    const size_t capacity = size + values.size();
    auto* const larger = static_cast<IValue*>(interface->allocate(capacity * sizeof(IValue)));
    end_ = std::copy(begin_, end_, larger);
    interface->free(std::exchange(begin_, larger));
    capacity_ = larger + capacity;
  }
  end_ = std::ranges::copy(values, end_).out;
}

void Stack::keep_of_top(int64_t count, std::span<const int64_t> places) {
  IValue* const first = end_ - count;
  for (size_t i = 0; i < places.size(); ++i) std::swap(first[i], first[places[i]]);
  replace_above(size() - count + std::ssize(places), {});
}

Stack::Backup::Backup(Stack& stack, int64_t count)
    : stack_(stack), size_below_(stack.size() - count), values_(stack.end_ - count, stack.end_) {
  for (const IValue& value : values_) value.retain();
}

Stack::Backup::~Backup() {
  for (const IValue& value : values_) value.release();
}

void Stack::Backup::restore() {
  stack_.replace_above(size_below_, values_);
  values_.clear();
}

Kernel Kernel::from_python(const Object& kernel) {
  return {std::bit_cast<void*>(word_in(kernel.attribute("functor"))),
          std::bit_cast<Function>(word_in(kernel.attribute("function")))};
}

const Kernel& python_fallback() { return interface->python_fallback; }

Skipping::Skipping(KeySet keys) { interface->exclude_keys(guard_.data(), keys); }

Skipping Skipping::to_modes() { return Skipping(interface->keys_above_modes); }

Skipping Skipping::past_modes() { return Skipping(interface->keys_down_to_modes); }

Skipping::~Skipping() { interface->restore_keys(guard_.data()); }

void run_below_modes(const OperatorHandle& op, KeySet keys, Stack& stack) {
  const Skipping skipping = Skipping::past_modes();
  interface->redispatch(op, keys & interface->keys_below_modes, stack);
}

bool try_below_modes(const OperatorHandle& op, KeySet keys, Stack& stack, int64_t argument_count) {
  Stack::Backup backup(stack, argument_count);
  try {
    run_below_modes(op, keys, stack);
    return true;
  } catch (const std::exception&) {
    // The extension has a C++ library of its own, so PyTorch's has not heard that its exception is caught.
    --interface->exception_counts()->uncaught;
    ++reinterpret_cast<ExceptionCounts*>(abi::__cxa_get_globals())->uncaught;
  }
  backup.restore();
  return false;
}

void decompose(const OperatorHandle& op, KeySet keys, Stack& stack) {
  const Skipping skipping = Skipping::to_modes();
  interface->redispatch(op, keys & interface->keys_below_modes, stack);
}

const PyObject* only_mode() { return interface->count_modes() == 1 ? **interface->mode_at(0) : nullptr; }

int thread_count() { return interface->thread_count(); }

int8_t default_dtype() { return interface->default_dtype(); }

}  // namespace isograd::python::c10
