#pragma once

#include "binary/debug_info.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

DebugInfo find_debug_info(const Image& image);
/// For a stripped library, whose inner routines have no names of their own.
void add_symbols_of_debug_file(Image& image);

}  // namespace fprofdoctor::binary
