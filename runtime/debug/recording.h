// A recorded call: a folder with graph.fx and inputs.safetensors, whose metadata holds all else that its bits depend
// on. It is a stored format, which docs/debugging.md describes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ir/captured.h"
#include "ir/tensor/safetensors.h"

namespace isograd::debug {

// Beside the calls' folders, in a recording.
inline constexpr const char* kRecordingLog = "digests.log";

// A call that can run again without its caller.
struct Snapshot {
  CapturedGraph graph;
  TensorFile inputs;  // Each has its live layout, and those that overlapped share a storage.
  std::set<std::string> written;
  std::vector<uint64_t> random_keys;
};

// What save_call will write, but for the headers.
int64_t recorded_bytes(const Snapshot& call);

// Into a folder that exists. `digests` are those of the results, by key.
void save_call(const std::filesystem::path& folder, const Snapshot& call,
               const std::map<std::string, std::string>& digests);

// These take any inputs file, and find nothing to do in one that is no recording.

// Puts inputs back into the storage that they shared. Throws an Error if the file is of a later format, or is damaged.
void restore_storages(TensorFile& inputs);
// The text holds no origin for a parameter.
void restore_origins(CapturedGraph& graph, const TensorFile& inputs);
std::vector<uint64_t> recorded_random_keys(const TensorFile& inputs);
std::optional<std::string> recorded_digest(const TensorFile& inputs, const std::string& result);

// 16 hexadecimal digits.
std::string key_text(uint64_t random_key);

}  // namespace isograd::debug
