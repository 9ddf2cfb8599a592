#include "ir/text/line.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <algorithm>

#include "ir/text/spelling.h"

namespace isograd::text {
namespace {

void skip_blanks(std::string_view& text) {
  while (!text.empty() && absl::ascii_isspace(text[0])) text.remove_prefix(1);
}

}  // namespace

bool Line::at_end() {
  skip_blanks(rest_);
  return rest_.empty() || rest_[0] == '#';
}

void Line::expect_end() {
  if (!at_end()) mismatch("the end of the line");
}

bool Line::accept(char mark) {
  if (at_end() || rest_[0] != mark) return false;
  rest_.remove_prefix(1);
  return true;
}

void Line::expect(char mark) {
  if (!accept(mark)) mismatch(cat("'", mark, "'"));
}

bool Line::accept_keyword(std::string_view keyword) {
  if (peek_word() != keyword) return false;
  rest_.remove_prefix(keyword.size());
  return true;
}

std::string_view Line::word(std::string_view what) {
  const std::string_view found = peek_word();
  if (found.empty()) mismatch(what);
  rest_.remove_prefix(found.size());
  return found;
}

std::string Line::string() {
  expect('"');
  size_t end = 0;
  while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
  require(end < rest_.size(), "a string lacks its closing quote");
  std::string value;
  require(absl::CUnescape(std::string(rest_.substr(0, end)), &value), "a string has a bad escape");
  rest_.remove_prefix(end + 1);
  return value;
}

Dims Line::dims() {
  Dims values;
  expect('[');
  while (!accept(']')) {
    if (!values.empty()) expect(',');
    values.push_back(integer<int64_t>());
  }
  return values;
}

std::string_view Line::peek_word() {
  skip_blanks(rest_);
  return {rest_.begin(), std::ranges::find_if_not(rest_, is_word_character)};
}

void Line::mismatch(std::string_view expected) {
  constexpr size_t kShown = 20;
  if (at_end()) fail("expected ", expected, ", but the line ends");
  fail("expected ", expected, ", but found '", absl::CEscape(std::string(rest_.substr(0, kShown))), "'");
}

}  // namespace isograd::text
