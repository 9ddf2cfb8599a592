#include "ir/math/evaluate.h"

#include <array>

#include "ir/math/functions.h"
#include "ir/math/scalar.h"

namespace isograd {

Bits evaluate(Op op, DType result, DType type, Bits a, Bits b, Bits c) {
  if (info(op).op_class != OpClass::kMath) return apply(op, result, type, a, b, c);
  const Graph& definition = math_definition(op, type);
  std::array<Bits, kMaxDefinitionNodes> values;  // Each is written before it is read.
  size_t next = 0;
  for (const Node& node : definition.nodes) {
    Bits& value = values[next++];
    if (node.op == Op::kConstant) {
      value = node.constant;
    } else if (node.op == Op::kInput) {
      value = node.index == 0 ? a : b;
    } else {
      const auto operand = [&](size_t i) { return i < node.operands.size() ? values[node.operands[i]] : 0; };
      value = apply(node.op, node.dtype, definition[node.operands.back()].dtype, operand(0), operand(1), operand(2));
    }
  }
  return apply(Op::kQuiet, type, type, values[definition.outputs[0].value]);
}

}  // namespace isograd
