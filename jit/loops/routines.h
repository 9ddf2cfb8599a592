// One routine for each kind of kernel but the product. Each is in the file of its name.
#pragma once

#include <memory>

#include "jit/machine/compiler.h"
#include "jit/run/routine.h"
#include "passes/plan.h"

namespace isograd::jit {

// Also row and scatter kernels: all that one nest does alone.
std::unique_ptr<Routine> map_routine(Kernel kernel, Compiler& compiler);
// Null unless the kernel does nothing but transpose.
std::unique_ptr<Routine> transpose_routine(const Kernel& kernel, Compiler& compiler);
std::unique_ptr<Routine> reduce_routine(Kernel kernel, Compiler& compiler);
std::unique_ptr<Routine> scan_routine(Kernel kernel, Compiler& compiler);
std::unique_ptr<Routine> hadamard_routine(Kernel kernel, Compiler& compiler);
std::unique_ptr<Routine> sort_routine(const Kernel& kernel, Compiler& compiler);

// The sum of index times stride, for the index that comes `rank`th in the shape's row-major order.
inline int64_t position_of(int64_t rank, const Dims& shape, const Dims& strides) {
  int64_t position = 0;
  for (int axis = rank_of(shape) - 1; rank != 0; rank /= shape[axis--]) position += rank % shape[axis] * strides[axis];
  return position;
}

}  // namespace isograd::jit
