#pragma once

#include <string>
#include <string_view>

namespace fprofdoctor::inline base {

/// One line of valid UTF-8 that a terminal will only display: control characters, direction overrides and stray
/// bytes are spelled out, as \x1b.
std::string printable(std::string_view text);

/// Spells out everything beyond ASCII, as \u00e9.
std::string ascii_only(std::string_view text);

}  // namespace fprofdoctor::inline base
