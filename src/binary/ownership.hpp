#pragma once

#include "binary/code.hpp"
#include "binary/debug_info.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

/// Gives each routine its unit, and marks the user's. The map then points into `units`.
void mark_users_code(CodeMap& map, const Image& image, const std::vector<Unit>& units);

}  // namespace fprofdoctor::binary
