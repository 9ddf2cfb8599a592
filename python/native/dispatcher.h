// PyTorch's C++ dispatcher, as a boxed kernel meets it. None of this needs the interpreter's lock.
//
// The extension has none of PyTorch's headers. isograd/_torch/_dispatcher.py finds the functions and the layouts that
// are used here, and tests them. On a release where that fails, nothing calls into this file.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "python/native/exchange.h"
#include "python/native/object.h"

namespace isograd::python::c10 {

// Takes an `Interface` of isograd/_torch/_dispatcher.py. It must come before any other call.
void connect(const Object& found);

// The kinds of IValue that isograd reads, in the order of `Interface.tags`.
enum class Tag : uint8_t { kNone, kTensor, kInt, kDouble, kBool, kString, kList, kDevice, kOther };

// A c10::IValue. It counts no reference by itself, so a copy only borrows the tensor, string or list.
class IValue {
 public:
  // Takes a result that isograd has computed on the host. None becomes an undefined tensor.
  static IValue own(const HostTensor* tensor);

  [[nodiscard]] Tag tag() const;

  [[nodiscard]] int64_t integer() const { return static_cast<int64_t>(payload_); }
  [[nodiscard]] double real() const;
  [[nodiscard]] bool truth() const { return static_cast<uint8_t>(payload_) != 0; }
  [[nodiscard]] uint16_t device() const { return static_cast<uint16_t>(payload_); }  // Its type and its index.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::span<const IValue> items() const;

  // The rest are for a tensor.
  [[nodiscard]] bool is_defined() const;
  // Whether it is undefined, or else dense, on the CPU, not lazy, and of no subclass that dispatches.
  [[nodiscard]] bool is_plain() const;
  // Whether it stands for a Python number, as the 2 in `x * 2` does.
  [[nodiscard]] bool is_wrapped_number() const;
  [[nodiscard]] std::optional<DType> dtype() const;
  [[nodiscard]] int rank() const;
  // Of a plain one that has a `dtype`. Nothing if its elements are not in memory.
  [[nodiscard]] std::optional<Elements> elements() const;
  // Tells autograd that a defined one has been written, unless it was made in inference mode and so has no version.
  void increment_version() const;

 private:
  friend class Stack;

  [[nodiscard]] bool counts_references() const;
  [[nodiscard]] TensorImpl* impl() const;
  void retain() const;
  void release() const;

  uint64_t payload_;
  uint32_t tag_;
};

// A std::vector<c10::IValue>. A kernel finds its arguments at the top, and leaves its results in their place.
class Stack {
 public:
  Stack() = delete;

  [[nodiscard]] int64_t size() const { return end_ - begin_; }
  [[nodiscard]] std::span<const IValue> top(int64_t count) const { return {end_ - count, end_}; }

  // Releases all but the lowest `size` values, and then takes over the references of `values`.
  void replace_above(int64_t size, std::span<const IValue> values);
  // Replaces the top `count` values by those at `places` among them, which must ascend.
  void keep_of_top(int64_t count, std::span<const int64_t> places);

  // References to a call's arguments. A kernel that throws may have consumed its own.
  class Backup {
   public:
    Backup(Stack& stack, int64_t count);
    Backup(const Backup&) = delete;
    Backup& operator=(const Backup&) = delete;
    ~Backup();

    void restore();

   private:
    Stack& stack_;
    int64_t size_below_;
    absl::InlinedVector<IValue, 8> values_;
  };

 private:
  IValue* begin_;
  IValue* end_;
  IValue* capacity_;
};

// A c10::OperatorHandle.
struct OperatorHandle {
  const void* identity;
};

// A c10::DispatchKeySet.
using KeySet = uint64_t;

// A c10::BoxedKernel.
struct Kernel {
  using Function = void (*)(void* functor, const OperatorHandle& op, KeySet keys, Stack* stack);

  // Takes a `Kernel` of isograd/_torch/_dispatcher.py.
  static Kernel from_python(const Object& kernel);

  void operator()(const OperatorHandle& op, KeySet keys, Stack& stack) const { function(functor, op, keys, &stack); }

  void* functor;
  Function function;
};

// PyTorch's own kernel for the Python key, which calls a dispatch mode or a subclass.
const Kernel& python_fallback();

// While it lives, this thread's operators skip some of the dispatcher's layers.
class Skipping {
 public:
  // Autograd, autocast, torch.func and all else that comes before dispatch modes.
  static Skipping to_modes();
  // The modes too.
  static Skipping past_modes();

  Skipping(const Skipping&) = delete;
  Skipping& operator=(const Skipping&) = delete;
  ~Skipping();

 private:
  explicit Skipping(KeySet keys);

  std::array<uint64_t, 4> guard_;  // Room for a c10::impl::ExcludeDispatchKeyGuard.
};

// Passes a call from the Python key on to PyTorch's kernel.
void run_below_modes(const OperatorHandle& op, KeySet keys, Stack& stack);
// The same, but returns false if that throws. The stack is then as before.
bool try_below_modes(const OperatorHandle& op, KeySet keys, Stack& stack, int64_t argument_count);
// The same for a composite operator, whose parts come back to the thread's mode. It lets exceptions through.
void decompose(const OperatorHandle& op, KeySet keys, Stack& stack);

// This thread's dispatch mode, or null unless it has exactly one. PyTorch's tracers count.
const PyObject* only_mode();
int thread_count();
int8_t default_dtype();  // A c10::ScalarType.

}  // namespace isograd::python::c10
