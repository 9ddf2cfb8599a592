// Runs warm eager operators from PyTorch's C++ dispatcher, so that they never reach Python.
//
// `exact()` is a dispatch mode, and PyTorch's way into a mode costs more than a small operator does. So a kernel of the
// extension's stands in front of PyTorch's kernel for the Python key, as an inline cache of what the mode has decided:
//
//   dispatcher -> is the mode the thread's only one, and are the arguments plain? -- no --> PyTorch's kernel -> Python
//                    | yes                                                                       ^           |
//                 is there a route for their signature? ------------------------- no ------------+        teach()
//                    | yes
//                 run the route's function, or pass the call on to PyTorch's CPU kernel
//
// Nothing here knows an operator. A route exists only once Python has handled a call with the same signature
// (signature.h), has said with `teach` what it does with such a call, and has returned. So whatever Python refuses,
// rewrites or does in several steps goes on reaching it. Errors are Python's to word too: a call that fails here takes
// the slow way afterwards, where PyTorch's kernel fails again, or `teach` raises the error of isograd's function. The
// exception is a kernel of PyTorch's that writes, which must not run twice.
//
// Routes are never removed or changed, so threads read them without a lock.
#pragma once

#include "python/native/object.h"

namespace isograd::python {

// The module's functions, which isograd/_native.pyi describes.
Object connect_dispatcher(const Object& module, const Object& interface);
Object add_operator(const Object& module, const Object& description);
Object teach(const Object& module, const Object& arguments);

}  // namespace isograd::python
