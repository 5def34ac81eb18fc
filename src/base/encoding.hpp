#pragma once

#include <string>
#include <string_view>

namespace fprofdoctor::inline base {

/// Whether a file's first bytes are text.
bool looks_like_text(std::string_view start);

/// UTF-8 with plain line ends, from UTF-8, or from UTF-16 with a byte-order mark. Bad bytes become U+FFFD.
std::string decoded_text(std::string_view bytes);

}  // namespace fprofdoctor::inline base
