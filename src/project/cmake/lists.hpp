#pragma once

#include "project/build_script.hpp"

namespace fprofdoctor::project {

/// Which steps get -pg in a CMakeLists.txt, and in the files that it brings in.
std::vector<BuildCommand> read_cmake_lists(std::string_view text, const FileLookup& lookup);

}  // namespace fprofdoctor::project
