// Tells the kinds of Error apart, by the words that each one's message has.
#pragma once

#include <cstdint>
#include <string_view>

namespace isograd {

// The numbers are those of the public interfaces.
enum class Failure : uint8_t { kOther = 1, kUnsupported, kMemory };

Failure failure_of(std::string_view message);

}  // namespace isograd
