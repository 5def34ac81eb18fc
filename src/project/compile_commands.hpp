#pragma once

#include "project/build_script.hpp"

namespace fprofdoctor::project {

bool is_compile_commands(std::string_view text);
std::vector<BuildCommand> read_compile_commands(std::string_view text, const FileLookup& lookup);

}  // namespace fprofdoctor::project
