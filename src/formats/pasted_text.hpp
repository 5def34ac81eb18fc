#pragma once

#include "support/text.hpp"

namespace fprofdoctor {

/// Whether a file's first bytes are text in any of the encodings below.
bool looks_like_text(std::string_view start);

/// UTF-8 with plain line ends, from UTF-8, UTF-16 or Windows-1252.
std::string decoded_text(std::string_view bytes);

/// Undoes what terminals, mail programs and forums do to text: colour codes, quote marks at the start of lines,
/// non-breaking spaces, typographic dashes and quotes, and HTML's escapes. Lines keep their numbers.
std::string without_decoration(std::string_view text);

}  // namespace fprofdoctor
