// The digest log: one line of JSON for each call. It is a stored format, which docs/debugging.md describes.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

namespace isograd::debug {

struct LoggedValue {
  std::string key;    // "primals_1", "output.0" or "mutated.primals_1".
  std::string label;  // What the user calls it; may be empty.
  std::string type;   // "f32[2, 3]", or for a Python number "int", "float" or "bool".
  std::string value;  // A tensor's digest, or the number.

  bool operator==(const LoggedValue&) const = default;
};

struct LogEntry {
  int64_t arithmetic = 0;  // Its version.
  int64_t step = 0;
  std::string process;  // "rank1"; empty in a run of one process.
  std::string call;     // "forward", "aten.mm.default" or "graph, part 2".
  std::string graph;    // A hash of the graph's calls.
  std::string origin;
  std::string folder;  // Of the call, in a recording.
  std::vector<LoggedValue> inputs;
  int64_t saved = 0;  // How many inputs are left out because a forward saved them.
  std::vector<std::string> random_keys;
  std::vector<LoggedValue> results;

  bool operator==(const LogEntry&) const = default;
};

// With its line feed.
std::string to_line(const LogEntry& entry);

class LogFile {
 public:
  // Takes over the descriptor.
  LogFile(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  LogFile(const LogFile&) = delete;
  LogFile& operator=(const LogFile&) = delete;
  ~LogFile();

  [[nodiscard]] bool is_open() const { return is_open_; }
  // Nothing is buffered, so a run that is killed loses at most one line. The first failure closes the log, and throws.
  void append(const LogEntry& entry);

 private:
  int descriptor_;
  std::string name_;
  std::atomic<bool> is_open_ = true;
};

// Passes over other lines, and over whatever stands around an entry on its line.
class LogReader {
 public:
  LogReader(std::istream& in, std::string name) : in_(in), name_(std::move(name)) {}

  // Nothing at the end. Throws an Error for a later format, a damaged line, or the lines of several processes.
  std::optional<LogEntry> next();

  // "a.log:12", for the line that was read last.
  [[nodiscard]] std::string place() const;
  // The place of a last entry that is cut short, once next() has come to it.
  [[nodiscard]] const std::string& cut_place() const { return cut_place_; }

 private:
  bool next_line(std::string& line);

  std::istream& in_;
  std::istringstream pieces_;  // The rest of the current line.
  std::string name_;
  int64_t line_ = 0;
  std::optional<std::string> process_;
  std::string cut_place_;
};

}  // namespace isograd::debug
