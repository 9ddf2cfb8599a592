// Cases as text for people, and as sample folders that `isograd check` replays.
#pragma once

#include <filesystem>
#include <string>

#include "tools/fuzzer/case.h"

namespace isograd::fuzz {

// The captured graph if there is one, or else the primitive graph and the first elements of its inputs.
std::string describe(const Case& test);

// Writes graph.fx or graph.ir, as describe() chooses, and inputs.safetensors.
// The inputs of a captured graph keep their strides, but not their offsets or the memory that they share.
void save_case(const Case& test, const std::filesystem::path& folder);

// Throws an Error if lowering refuses a captured graph.
Case load_case(const std::filesystem::path& folder);

}  // namespace isograd::fuzz
