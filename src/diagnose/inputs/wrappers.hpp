#pragma once

#include <optional>

#include "diagnose/vocabulary.hpp"

namespace fprofdoctor::diagnose {

/// The program that a libtool or shell wrapper starts, if the script names one that exists.
std::optional<Path> program_behind(const Path& script, std::string_view text);

}  // namespace fprofdoctor::diagnose
