#pragma once

#include "model/code.hpp"
#include "model/debug_info.hpp"

namespace fprofdoctor {

/// Gives each routine its unit, and marks the user's. The map then points into `units`.
void mark_users_code(CodeMap& map, const Image& image, const std::vector<Unit>& units);

}  // namespace fprofdoctor
