// Makes a case smaller without changing its ops.
#pragma once

#include <cstdint>
#include <optional>

#include "tools/fuzzer/case.h"

namespace isograd::fuzz {

// Gives every axis of size `from` the lower size `to`, and crops the inputs; nothing if that is ill formed.
std::optional<Case> with_smaller_axes(const Case& test, int64_t from, int64_t to);

}  // namespace isograd::fuzz
