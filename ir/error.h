// The exception that reports bad input, and the way that messages are put together.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace isograd {

// Its message is written for the user: where, what, and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Parts>
std::string cat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return std::move(text).str();
}

template <typename... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
  throw Error(cat(parts...));
}

// The parts are evaluated even when the condition holds, so keep them cheap.
template <typename... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) fail(parts...);
}

}  // namespace isograd
