#pragma once

#include <string>
#include <string_view>

namespace fprofdoctor::inline base {

/// Whether a file's first bytes are text in any of the encodings below.
bool looks_like_text(std::string_view start);

/// UTF-8 with plain line ends, from UTF-8, UTF-16 or Windows-1252.
std::string decoded_text(std::string_view bytes);

}  // namespace fprofdoctor::inline base
