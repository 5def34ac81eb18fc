#pragma once

#include "binary/code.hpp"
#include "binary/image.hpp"

namespace fprofdoctor::binary {

/// For each routine that the compiler made of a parallel region, the routine that starts it. The threading library
/// makes that call, so no profile records it.
std::map<std::size_t, std::size_t> owners_of_regions(const Image& image, const CodeMap& map);

}  // namespace fprofdoctor::binary
