#pragma once

#include "binary/image.hpp"

namespace fprofdoctor::binary {

/// Reads a Windows executable without LIEF, which nobody packages for MinGW. False if `file` is none.
bool read_pe(std::string_view file, Image& image);

}  // namespace fprofdoctor::binary
