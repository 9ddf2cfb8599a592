// Writes the text of one kernel, and collects the arguments that it names.
#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/substitute.h>

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "cuda/emit/planner.h"

namespace isograd::cuda {

using absl::StrCat;
using absl::Substitute;

inline constexpr int kWarp = 32;

struct Coordinate {
  std::string name;
  int64_t extent = 1;
};

// A value for `${name}` in a piece of code.
struct Placeholder {
  template <typename T>
  Placeholder(std::string_view name, const T& value) : name(name), text(StrCat(value)) {}

  std::string_view name;
  std::string text;
};

using Placeholders = std::vector<Placeholder>;

// Replaces each `${name}`. It is an internal error if a name has no value.
std::string fill(std::string_view code, const Placeholders& values);

class Writer {
 public:
  // The type `idx` will hold every number up to twice `reach`.
  Writer(Planner& planner, std::string kind, double reach);

  [[nodiscard]] Planner& planner() const { return planner_; }

  // Lines of code, with $0, $1 and so on filled in. Braces decide their indentation.
  template <typename... Parts>
  void write(const char* format, const Parts&... parts) {
    append(Substitute(format, parts...));
  }
  // The same with named placeholders, for code that has more than a few.
  void write_named(std::string_view code, const Placeholders& values) { append(fill(code, values)); }
  // Opens a loop that the GPU's compiler unrolls.
  void unroll(const char* counter, int64_t count) { write("UNROLL for (int $0 = 0; $0 < $1; ++$0) {", counter, count); }
  void close(int blocks = 1);

  // These declare an argument and return its name, which is `name` unless that has another value already.
  std::string number(const std::string& name, int64_t value);
  std::string pointer(const std::string& name, DType dtype, Argument address);
  std::string scalar(const std::string& name, DType dtype, Bits bits);
  // A constant of the source.
  void fix(const char* name, int64_t value);
  // Declares `shared`, the bytes that a launch gives each block, in place of SHARED. They may exceed 48 KiB.
  void take_shared(int64_t bytes);
  // A struct of `width` elements, `e`, that moves as one access.
  std::string vector_type(DType dtype, int width);

  // Declares the coordinates of a row-major position.
  void split(std::string position, const std::vector<Coordinate>& coordinates);
  // The sum of `prefix`0, `prefix`1 and so on, times their strides.
  std::string offset(const char* prefix, const Dims& strides);
  // The most totals that can wait on a stack of chunks.
  [[nodiscard]] int stack_levels() const { return is_wide_ ? 56 : 24; }

  // `most_threads` and `resident`, the blocks for each multiprocessor, bound the registers.
  void launch(int64_t blocks, int threads, int most_threads, int resident = 1);
  // Before a further launch of the same kernel, these change an argument and the shared memory.
  void change_number(const std::string& name, int64_t value);
  void change_shared(int64_t bytes) { shared_bytes_ = static_cast<int>(bytes); }
  // Declares `thread`, and returns from those past the count.
  void begin_threads(int64_t count);
  void launch_threads();

 private:
  void append(std::string_view lines);
  std::string declare(std::string name, Argument argument, const std::string& type, const std::string& conversion);

  Planner& planner_;
  std::string kind_;
  bool is_wide_;
  std::string definitions_;
  std::string code_;
  int depth_ = 1;
  int64_t thread_count_ = 0;
  int shared_bytes_ = 0;
  std::vector<Argument> arguments_;
  std::vector<std::string> declarations_;  // By argument, with $0 for its word.
  std::map<std::tuple<std::string, int64_t, int>, std::string> name_of_;
  std::map<std::string, size_t> number_of_;  // The first argument with each name.
  std::set<std::string> vector_types_;
};

}  // namespace isograd::cuda
