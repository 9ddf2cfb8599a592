// A picture in Graphviz's language, and as Graphviz draws it.
#pragma once

#include <string>

#include "tools/command/picture/picture.h"

namespace isograd {

// One box for each kernel, with the id "kN". Where arrows would be too many to lay out, the longest become text.
std::string to_dot(const Picture& picture);

// One <svg> element. Throws an Error if the program `dot` is missing or fails.
std::string to_svg(const Picture& picture);

}  // namespace isograd
