#pragma once

#include "binary/debug_info.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

DebugInfo find_debug_info(const Image& image);

}  // namespace fprofdoctor::binary
