// The release, which the wheel and the C archive read from here too, and the version of docs/arithmetic.md.
#pragma once

#include <string_view>

namespace isograd {

inline constexpr std::string_view kVersion = "0.1.0";
inline constexpr int kArithmeticVersion = 1;

}  // namespace isograd
