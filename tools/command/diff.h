// `isograd diff`: says where two runs part. Each function returns whether they do, and throws an Error on bad input.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

namespace isograd {

// Takes two of a kind: logs or recordings, the folders of single calls, or tensor files.
bool diff(const std::filesystem::path& a, const std::filesystem::path& b, std::ostream& out, std::ostream& notices);

// Each is a digest log or a recording.
bool diff_logs(const std::filesystem::path& first, const std::filesystem::path& second, std::ostream& out,
               std::ostream& notices);

bool diff_calls(const std::filesystem::path& first, const std::filesystem::path& second, std::ostream& out);

// Prints the first few of the lines under a heading, or nothing if there are none.
void print_some(const std::string& heading, const std::vector<std::string>& lines, std::ostream& out);

}  // namespace isograd
