// Generates the micro-kernel of a streamed product (streamed_product.h). One call takes one panel through one chunk of
// K.
#pragma once

#include "jit/machine/compiler.h"
#include "jit/product/sums.h"

namespace isograd::jit {

// Gaps are in bytes.
struct StreamFormat {
  Sums sums;                   // Of floats or of words.
  DType stored = DType::kF32;  // The type of B.
  int rows = 0;
  int width = 0;  // The panel's columns.
  int64_t row_gap = 0;
  int64_t row_step = 0;  // From one step of A to the next.
  // Not 0 where A varies along the columns too, as in a batch of dot products. It then has one row, and is read as B
  // is.
  int64_t paired_gap = 0;
  // One of these two is the size of an element.
  int64_t column_gap = 0;
  int64_t column_step = 0;
  bool fetches_in_order = false;  // What it prefetches is one run of memory. Otherwise that is laid out as B is.
  int64_t total_gap = 0;          // Between the rows of one level of the stack.
  int64_t level_gap = 0;

  [[nodiscard]] bool is_transposed() const { return column_gap != byte_size(stored); }
};

struct StreamArguments {
  Pointer rows;
  Pointer columns;
  Pointer ahead;  // Where to prefetch, as much as the call reads.
  Pointer paired_ahead;
  int64_t steps;
  Pointer free_level;
  int64_t levels_to_join;  // How many levels to pop and add, before the sum is pushed.
};

EntryPoint emit_stream(Compiler& compiler, const StreamFormat& format);

}  // namespace isograd::jit
