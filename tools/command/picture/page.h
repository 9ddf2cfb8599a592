// A picture as one web page that needs no other file.
#pragma once

#include <string>

#include "tools/command/picture/picture.h"

namespace isograd {

std::string to_html(const Picture& picture);

}  // namespace isograd
