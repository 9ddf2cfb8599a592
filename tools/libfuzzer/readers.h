// What libFuzzer feeds its bytes to. Each function returns whether the reader took them, lets no isograd::Error out,
// and throws std::logic_error where something that was read breaks an invariant.
#pragma once

#include <string_view>

namespace isograd {

// FX text or a primitive graph: reads it, prints it and reads that back, then lowers it for its annotations.
bool exercise_graph_reader(std::string_view bytes);

// A safetensors file: reads it, then gives each tensor its recorded strides.
bool exercise_tensor_reader(std::string_view bytes);

}  // namespace isograd
