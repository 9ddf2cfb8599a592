// The folder that `isograd.export` writes. It is a stored format, which docs/export.md describes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "ir/captured.h"
#include "ir/tensor/tensor.h"

namespace isograd::exported {

inline constexpr const char* kGraphFile = "graph.fx";
inline constexpr const char* kStateFile = "state.safetensors";

struct Export {
  std::string text;  // Of the graph.
  CapturedGraph graph;
  TensorMap state;                               // A tensor for each of the graph's constants, and the generator's.
  std::map<std::string, int64_t> example_sizes;  // By symbol.
};

// Whether the folder is meant to be one. It may still be damaged.
bool is_export(const std::filesystem::path& folder);

// The graph's file, with the format's version.
std::string text_of(const CapturedGraph& graph);

// The tensors are mapped, and have the strides that the graph gives them. Writing to them leaves the file as it is.
// Throws an Error if any of it is damaged, or of a later format.
Export read_export(const std::filesystem::path& folder);

// All or nothing, into a folder that is absent or empty. The same export gives the same bytes.
void write_export(const std::filesystem::path& folder, const Export& content);

}  // namespace isograd::exported
