#pragma once

#include "binary/code.hpp"
#include "binary/debug_info.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

/// Gives each routine its unit, and marks the user's. The map then points into `units`.
void mark_users_code(CodeMap& map, const Image& image, const std::vector<Unit>& units);

/// One of the user's, and no template of the C++ library that was compiled along with them.
bool is_users_own(const Routine& routine);

}  // namespace fprofdoctor::binary
