// Parses the statements of one FX function.
#pragma once

#include <string>

#include "ir/captured.h"
#include "ir/fx/lexer.h"

namespace isograd::fx {

// Reads from `def` to `return`. Throws an Error with the file and line.
CapturedGraph parse_function(Lexer::LineSource lines, std::string file);

}  // namespace isograd::fx
