// Owning references to Python objects, and the global interpreter lock. Only Python's limited API is used.
#pragma once

#define Py_LIMITED_API 0x030A0000  // NOLINT(readability-identifier-naming)
#include <Python.h>
#include <unistd.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace isograd::python {

// Thrown while Python's own exception is set.
struct PythonError {};

class Object {
 public:
  Object() = default;
  Object(const Object& other) : pointer_(other.pointer_) { Py_XINCREF(pointer_); }
  Object(Object&& other) noexcept : pointer_(other.release()) {}
  Object& operator=(Object other) noexcept {
    std::swap(pointer_, other.pointer_);
    return *this;
  }
  ~Object() { Py_XDECREF(pointer_); }

  // Takes a new reference, as Python's functions return them: null means that one has failed.
  static Object own(PyObject* pointer) {
    if (pointer == nullptr) throw PythonError{};
    Object object;
    object.pointer_ = pointer;
    return object;
  }
  static Object share(PyObject* pointer) {
    Py_XINCREF(pointer);
    return own(pointer);
  }

  [[nodiscard]] PyObject* get() const { return pointer_; }
  [[nodiscard]] PyObject* release() { return std::exchange(pointer_, nullptr); }
  [[nodiscard]] bool is_none() const { return pointer_ == Py_None; }
  [[nodiscard]] Object attribute(const char* name) const { return own(PyObject_GetAttrString(pointer_, name)); }

  // Of a list or a tuple.
  [[nodiscard]] int64_t size() const { return checked(PyObject_Size(pointer_)); }
  Object operator[](int64_t index) const { return own(PySequence_GetItem(pointer_, index)); }

  template <typename... Objects>
  Object operator()(const Objects&... args) const {
    return own(PyObject_CallFunctionObjArgs(pointer_, args.get()..., nullptr));
  }

  [[nodiscard]] int64_t integer() const { return checked(PyLong_AsLongLong(pointer_)); }
  [[nodiscard]] std::string text() const {
    Py_ssize_t size = 0;
    const char* start = PyUnicode_AsUTF8AndSize(pointer_, &size);
    if (start == nullptr) throw PythonError{};
    return {start, static_cast<size_t>(size)};
  }

 private:
  static int64_t checked(int64_t result) {
    if (result == -1 && PyErr_Occurred() != nullptr) throw PythonError{};
    return result;
  }

  PyObject* pointer_ = nullptr;
};

inline Object none() { return Object::share(Py_None); }
inline Object from_integer(int64_t integer) { return Object::own(PyLong_FromLongLong(integer)); }
inline Object from_text(const std::string& text) {
  return Object::own(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

inline std::vector<int64_t> integers_of(const Object& list) {
  std::vector<int64_t> integers(list.size());
  for (int64_t i = 0; i < std::ssize(integers); ++i) integers[i] = list[i].integer();
  return integers;
}

// The list of make(0), make(1) and so on.
template <typename Make>
Object make_list(int64_t size, const Make& make) {
  Object list = Object::own(PyList_New(size));
  for (int64_t i = 0; i < size; ++i) PyList_SetItem(list.get(), i, make(i).release());
  return list;
}

// An exiting interpreter unwinds its daemon threads where they take the lock, and destructors must not run without it.
template <typename Take>
auto take_lock(const Take& take) {
  try {
    return take();
  } catch (...) {
    for (;;) pause();
  }
}

// Holds the interpreter's lock while it lives, whether or not the thread had it.
class Locked {
 public:
  Locked() : state_(take_lock(PyGILState_Ensure)) {}
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

// Lets other Python threads run while it lives.
class Unlocked {
 public:
  Unlocked() : state_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock(); }

  // Takes the lock back while it lives.
  class Pause {
   public:
    explicit Pause(Unlocked& unlocked) : unlocked_(unlocked) { unlocked_.lock(); }
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause() { unlocked_.state_ = PyEval_SaveThread(); }

   private:
    Unlocked& unlocked_;
  };

 private:
  void lock() {
    take_lock([&] { PyEval_RestoreThread(state_); });
  }

  PyThreadState* state_;
};

}  // namespace isograd::python
