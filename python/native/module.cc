// The extension module isograd._native. isograd/_native.pyi describes its functions.
#include <array>
#include <memory>
#include <new>

#include "base/error.h"
#include "frontend/aten/operators.h"
#include "python/native/bridge.h"
#include "python/native/call.h"
#include "python/native/exchange.h"
#include "python/native/export.h"
#include "python/native/openmp.h"
#include "python/native/overlap.h"
#include "python/native/routes.h"
#include "python/native/watch.h"

namespace isograd::python {
namespace {

void raise_in_python(const Error& error) {
  const Place place = error.place().value_or(Place{});
  const Object exception = bridge().make_error(
      from_integer(static_cast<int64_t>(error.kind())), from_text(error.what()), from_text(error.problem()),
      from_text(place.file), from_integer(place.line), from_text(place.target));
  PyErr_SetObject(exception.attribute("__class__").get(), exception.get());
}

// Turns C++ exceptions into Python's.
template <Object (*kFunction)(const Object& self, const Object& argument)>
PyObject* guarded(PyObject* self, PyObject* argument) try {
  try {
    return kFunction(Object::share(self), Object::share(argument)).release();
  } catch (const std::bad_alloc&) {
    return PyErr_NoMemory();
  } catch (const Error& error) {
    raise_in_python(error);
    return nullptr;
  } catch (const std::exception& error) {
    raise_in_python(Error(error.what()));
    return nullptr;
  }
} catch (const PythonError&) {
  return nullptr;
}

Object call(const Object& capsule, const Object& inputs) { return callable_in(capsule).call(inputs); }

Object prepare(const Object& /*module*/, const Object& description) {
  static PyMethodDef definition = {"call", guarded<call>, METH_O, nullptr};
  return Object::own(PyCFunction_New(&definition, make_capsule(description).get()));
}

Object is_supported(const Object& /*module*/, const Object& target) {
  return Object::share(aten::is_supported(target.text()) ? Py_True : Py_False);
}

Object compile_count(const Object& /*module*/, const Object& function) {
  return from_integer(callable_of(function).compile_count());
}

Object create_module(const Object& /*unused*/, const Object& /*unused*/) {
  static std::array<PyMethodDef, 14> functions = {{
      {"prepare", guarded<prepare>, METH_O, nullptr},
      {"is_supported", guarded<is_supported>, METH_O, nullptr},
      {"compile_count", guarded<compile_count>, METH_O, nullptr},
      {"emulate_gpu", guarded<emulate_gpu>, METH_O, nullptr},
      {"connect_dispatcher", guarded<connect_dispatcher>, METH_O, nullptr},
      {"add_operator", guarded<add_operator>, METH_O, nullptr},
      {"teach", guarded<teach>, METH_O, nullptr},
      {"overlaps", guarded<overlaps>, METH_O, nullptr},
      {"set_aids", guarded<set_aids>, METH_O, nullptr},
      {"parse_size", guarded<parse_size>, METH_O, nullptr},
      {"open_log", guarded<open_log>, METH_O, nullptr},
      {"open_recording", guarded<open_recording>, METH_O, nullptr},
      {"write_export", guarded<write_export>, METH_O, nullptr},
      {},
  }};
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "isograd._native", nullptr, -1, functions.data()};
  bridge();
  prepare_exchange();
  share_openmp_threads();
  return Object::own(PyModule_Create(&definition));
}

}  // namespace
}  // namespace isograd::python

// NOLINTNEXTLINE(readability-identifier-naming): Python fixes the name.
PyMODINIT_FUNC PyInit__native() { return isograd::python::guarded<isograd::python::create_module>(Py_None, Py_None); }
