// Writes an angle x as r + quadrant * pi/2, with |r| at most a little over pi/4 and accurate for every finite x.
#pragma once

#include "ir/builder.h"
#include "ir/math/pair.h"

namespace isograd::math {

// Only the two lowest bits of the integer `quadrant` count. `r` is NaN unless x is finite.
template <typename Remainder>
struct Angle {
  Remainder r;
  Value quadrant;
};

// Keeps the sign of zero.
Angle<Value> reduce_angle(Value x);
Angle<Pair> reduce_angle_extended(Value x);

}  // namespace isograd::math
