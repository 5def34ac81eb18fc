#pragma once

#include <optional>

#include "diagnose/vocabulary.hpp"

namespace fprofdoctor::diagnose {

/// The program that a libtool or shell wrapper starts, if the script names one that exists.
std::optional<Path> program_behind(const Path& script, std::string_view text);

/// For .libs/app, the script that starts it with the libraries of the build tree. Without it, the installed ones load.
std::optional<Path> libtool_wrapper_of(const Path& program);
/// The folders that such a script puts first on LD_LIBRARY_PATH, with a colon after each.
std::string library_path_of(const Path& wrapper);

}  // namespace fprofdoctor::diagnose
