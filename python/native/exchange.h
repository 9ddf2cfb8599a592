// Passes tensors to and from PyTorch without copying them, by DLPack.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "ir/tensor/tensor.h"
#include "python/native/object.h"

struct DLManagedTensor;

namespace isograd::python {

// The index of the CUDA device that a graph runs on, or this.
inline constexpr int kNoDevice = -1;

// Where the elements of a torch.Tensor are. The layout's offset is 0.
struct Elements {
  DType dtype;
  Layout layout;
  std::byte* first;  // Null if PyTorch has not stored them.
  bool on_device;
};

// PyTorch's c10::TensorImpl. The functions that take one need no interpreter's lock.
struct TensorImpl;

// The owner of a Storage that is borrowed for one call. It owns nothing, so the runtime may drop it without the lock.
inline std::shared_ptr<void> unowned(void* pointer) { return {std::shared_ptr<void>(), pointer}; }
inline bool is_borrowed(const Storage& storage) { return storage.owner() && storage.owner().use_count() == 0; }

// The module's initialiser calls it.
void prepare_exchange();

TensorImpl* impl_of(const Object& tensor);

// Nothing unless it is a strided tensor of a type that isograd has, on the host or on that device.
std::optional<Elements> elements_of(const Object& object, int device);

// All the memory of the storage that such a tensor views.
std::span<std::byte> storage_of(const TensorImpl* tensor);

// Not so for a lazy zero, or after `untyped_storage().resize_(0)`.
bool is_stored(const TensorImpl* tensor, const Elements& elements);

// Whether `to_torch` can hand over this type. PyTorch 2.9 takes no float8 by DLPack.
bool torch_takes(DType dtype);

// A torch.Tensor that keeps the storage alive. Its own storage starts at the tensor's first element. On the host,
// PyTorch may resize that as any other: it then moves the elements to memory of its own, and lets go of isograd's.
Object to_torch(const HostTensor& tensor, int device);
// Its two steps, before and after PyTorch takes the tensor.
DLManagedTensor* lend(const HostTensor& tensor, int device);
void make_resizable(TensorImpl* tensor);

}  // namespace isograd::python
