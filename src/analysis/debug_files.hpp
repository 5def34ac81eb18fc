#pragma once

#include "model/debug_info.hpp"

namespace fprofdoctor {

DebugInfo find_debug_info(const Image& image);

}  // namespace fprofdoctor
