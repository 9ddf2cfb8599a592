// The groups of formulas, each defined in the file of its name.
#pragma once

#include <vector>

#include "ir/derivatives/term.h"

namespace isograd::derivatives {

std::vector<Derivative> layer_formulas();
std::vector<Derivative> pointwise_formulas();
std::vector<Derivative> reduction_formulas();
std::vector<Derivative> shape_formulas();

// A number that is 1 costs no operator.
Term scaled(const Term& x, const Term& factor);
// A saved dim that may count from the end.
int64_t axis_of(const Term& dim, int64_t rank);

}  // namespace isograd::derivatives

// A formula is an expression in `n`, the node, and `g`, its first gradient.
#define FORMULA(...)                          \
  +[](const Backward& n) -> Term {            \
    [[maybe_unused]] const Term g = n.grad(); \
    return __VA_ARGS__;                       \
  }
