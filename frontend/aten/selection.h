// A run of the places in a stable sort's order, by whichever of three formulas is the fastest. All give the same.
//
// A sort compares one key at a time. Two cases can use whole vectors instead. Both work on *words*: a key of 32 bits
// above its index, so that no two are equal and their order is the stable one.
//
//   short lines        go through a sorting network, with one line in each lane;
//   the first k        are successive minima of a row, each among the words above the last.
//
// Each minimum is a pass over the row. So a long row is first dealt into groups. Its k least words lie in the k groups
// whose own minima are the least, and only those groups are searched.
#pragma once

#include <cstdint>

#include "ir/builder.h"

namespace isograd::aten {

// Equals slice(argsort(x, axis, descending), axis, first, count).
Value places_in_order(Value x, int axis, bool descending, int64_t first, int64_t count);

}  // namespace isograd::aten
