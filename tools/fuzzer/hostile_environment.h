// Calls code as a host does that has changed the floating-point environment.
#pragma once

#include <functional>

namespace isograd::fuzz {

// Runs the body with subnormals flushed to zero and rounding upward. Throws an Error if the body changes either.
void in_hostile_environment(const std::function<void()>& body);

}  // namespace isograd::fuzz
