#pragma once

#include "project/build_script.hpp"

namespace fprofdoctor::project {

bool calls_make(std::string_view text);
std::vector<BuildCommand> read_makefile(std::string_view text, const FileLookup& lookup);

}  // namespace fprofdoctor::project
