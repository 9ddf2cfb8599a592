// What the extension needs of PyTorch. It links none of it: isograd/_graphs/_bridge.py provides and describes each
// member.
#pragma once

#include "python/native/object.h"

namespace isograd::python {

struct Bridge {
  Object module = Object::own(PyImport_ImportModule("isograd._graphs._bridge"));
  Object tensor_type = module.attribute("Tensor");
  Object make_error = module.attribute("make_error");
  Object exchange_api = module.attribute("exchange_api");
  Object to_dlpack = module.attribute("to_dlpack");
  Object from_dlpack = module.attribute("from_dlpack");
  Object float8_as_bytes = module.attribute("float8_as_bytes");
  Object thread_count = module.attribute("thread_count");
  Object plain = module.attribute("plain");
  Object internals = module.attribute("internals");
  Object alias = module.attribute("alias");
  Object random_key = module.attribute("random_key");
  Object random_key_below_modes = module.attribute("random_key_below_modes");
  Object dtypes = module.attribute("DTYPES_BY_NUMBER");
  Object cuda_stream_and_allocator = module.attribute("cuda_stream_and_allocator");
};

// The module's initialiser makes the first call. Never destroyed, since the interpreter ends first.
inline const Bridge& bridge() {
  static const Bridge* const instance = new Bridge;
  return *instance;
}

}  // namespace isograd::python
