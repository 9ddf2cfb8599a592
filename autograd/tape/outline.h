// What one call gives, apart from the elements: the types and layouts of its results, and the memory that they lie in.
//
// Lowering the call tells that, and nothing is compiled. It is all that a trace needs of any call, and all that an
// eager view needs.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "autograd/tape/operator.h"
#include "autograd/tape/variable.h"
#include "frontend/aten/lower.h"

namespace isograd::autograd {

struct Outline {
  // The results in the call's order, with nothing for a None. One that views an operand counts its offset from that
  // operand's, so an outline holds wherever the operands lie in their storages.
  std::vector<std::optional<ResultSpec>> results;
  std::vector<int64_t> new_bytes;  // Of each storage that the call makes.
  std::vector<int> written;        // The operands that it writes to.
  bool gives_list = false;
  bool is_random = false;
  bool is_view = false;  // It does nothing but give views of its only operand.
};

// The layout of a result that views `operand`.
Layout placed(const ResultSpec& result, const Array& operand);

// Null if the call depends on where its operands lie, as as_strided does. Throws if it depends on their elements.
std::shared_ptr<const Outline> movable_outline(const Callee& callee, const ArgumentList& args, const Tensors& tensors);

// For any call that does not depend on elements. The layers of a model repeat their calls, so this has a cache.
std::shared_ptr<const Outline> outline_of(const Callee& callee, const ArgumentList& args, const Tensors& tensors);

}  // namespace isograd::autograd
