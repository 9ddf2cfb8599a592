// Distributions that are drawn by rejection. A graph cannot loop, so each makes a fixed number of tries, which all fail
// for fewer than one element in 10^9; that element gets a typical value. They compute in f64.
#pragma once

#include "frontend/aten/context.h"

namespace isograd::aten {

// Takes and gives f64.
Value draw_gamma(Value shape_parameter, Context& context);
// The result has the rate's type.
Value draw_poisson(Value rate, Context& context);
// The two have one shape, and all three are f64.
Value draw_binomial(Value count, Value chance, Context& context);

}  // namespace isograd::aten
