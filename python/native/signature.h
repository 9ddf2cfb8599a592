// The arguments of an operator on the dispatcher's stack: what tells one way of calling it from another, and the data.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "python/native/dispatcher.h"
#include "runtime/datum.h"

namespace isograd::python {

// All that Python's handlers look at when they decide what to do with a call:
//
//   a tensor             its type and rank, and whether it stands for a number
//   a number             its type, and whether it is the parameter's default, which Python does not get to see
//   a list               its length, and the same of each item
//   any other argument   its value
//
// Sizes, strides and the values of numbers are not part of it. The runtime keys its programs by those.
using Signature = absl::InlinedVector<int64_t, 32>;

struct Parameter {
  Datum default_value;
  bool is_enum;  // An element type, a layout or a memory format, which the dispatcher passes as an integer.
};

// Whether each is a plain tensor, a number, a string, a device, None, or a list of those.
bool are_plain(std::span<const c10::IValue> arguments);

// Takes plain arguments. Returns false if one is a tensor that isograd cannot hold.
bool append_signature(Signature& signature, std::span<const c10::IValue> arguments,
                      std::span<const Parameter> parameters);

// Of an argument that has a signature, without a copy. Nothing if the elements of a tensor are not in memory.
std::optional<Datum> borrow(const c10::IValue& argument);

}  // namespace isograd::python
