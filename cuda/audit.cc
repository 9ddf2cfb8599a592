#include "cuda/audit.h"

#include <algorithm>
#include <initializer_list>

namespace isograd::cuda {
namespace {

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find_first_of(separators));
    if (!part.empty()) parts.push_back(part);
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return parts;
}

using Names = std::initializer_list<std::string_view>;

// Null if the opcode is harmless.
const char* fault_of(std::string_view opcode) {
  const std::vector<std::string_view> parts = split(opcode, ".");
  const auto is = [&](Names names) { return std::ranges::find(names, parts[0]) != names.end(); };
  const auto has = [&](Names names) { return std::ranges::find_first_of(parts, names) != parts.end(); };
  if (has({"approx", "full"})) return "is approximate";
  if (has({"ftz"})) return "flushes subnormals";
  if (is({"atom", "red", "multimem"})) return "is atomic";
  if (is({"mma"}) && opcode.ends_with(".s32.s8.s8.s32") && !has({"satfinite", "sp"})) return nullptr;
  if (is({"wgmma"}) && has({"fence", "commit_group", "wait_group"})) return nullptr;
  if (is({"wgmma"}) && opcode.ends_with(".s32.s8.s8") && !has({"satfinite", "sp"})) return nullptr;
  if (is({"mma", "wmma", "wgmma", "tcgen05"}) || has({"tf32"})) return "uses tensor cores";
  if (is({"call"})) return "calls other code";
  if (!has({"f32", "f64", "f16", "bf16", "f32x2", "f16x2", "bf16x2"})) return nullptr;
  if (has({"rz", "rm", "rp", "rna", "sat", "relu"})) return "does not round to nearest";
  if (is({"add", "sub", "mul", "mad"}) && (is({"mad"}) || !has({"rn"}))) return "may be contracted";
  return nullptr;
}

}  // namespace

std::vector<std::string> audit_ptx(std::string_view ptx) {
  std::vector<std::string> findings;
  for (const std::string_view line : split(ptx, "\n")) {
    for (const std::string_view statement : split(line.substr(0, line.find("//")), ";")) {
      const std::vector<std::string_view> words = split(statement, " \t{}");
      const auto opcode = std::ranges::find_if(words, [](auto word) { return word[0] != '@' && word.back() != ':'; });
      if (opcode == words.end() || (*opcode)[0] == '.') continue;
      if (const char* fault = fault_of(*opcode)) findings.push_back(std::string(*opcode) + " " + fault);
    }
  }
  return findings;
}

}  // namespace isograd::cuda
