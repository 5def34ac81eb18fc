// The build.ninja that CMake and Meson write.
#pragma once

#include "project/build_script.hpp"

namespace fprofdoctor::project {

/// Rules are named "Fortran_COMPILER__app_Release" by CMake, and "c_LINKER" by Meson.
std::optional<std::string> driver_of_rule(std::string_view rule);
std::vector<BuildCommand> read_ninja_file(std::string_view text, const FileLookup& lookup);

}  // namespace fprofdoctor::project
