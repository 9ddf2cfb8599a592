// What the printer and the parser must agree on: the first line, each op's attributes, and constants.
#pragma once

#include <string>
#include <string_view>

#include "ir/dtype.h"
#include "ir/op.h"

namespace isograd::text {

inline constexpr std::string_view kTitle = "isograd primitive graph";
inline constexpr int kVersion = 1;

constexpr bool has_window(Op op) { return op == Op::kView || op == Op::kUpdate; }
constexpr bool has_combiner(Op op) { return op == Op::kScatter || op == Op::kReduce || op == Op::kScan; }
inline bool has_axis(Op op) { return info(op).op_class == OpClass::kStructure && !has_window(op); }

// Whether the character may be part of a keyword, a number, or a name after % or @.
bool is_word_character(char character);

// The shortest text that reads back as these bits.
std::string print_constant(DType dtype, Bits bits);
// Throws an Error unless the word is a value of the type.
Bits parse_constant(DType dtype, std::string_view word);

}  // namespace isograd::text
