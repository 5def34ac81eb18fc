#pragma once

#include "project/build_script.hpp"

namespace fprofdoctor::project {

/// Which steps get -pg in a meson.build, and in its subdir() files.
std::vector<BuildCommand> read_meson_build(std::string_view text, const FileLookup& lookup);

}  // namespace fprofdoctor::project
