#pragma once

#include <optional>

#include "support/path.hpp"

namespace fprofdoctor {

/// The program that a libtool or shell wrapper starts, if the script names one that exists.
std::optional<Path> program_behind(const Path& script, std::string_view text);

}  // namespace fprofdoctor
