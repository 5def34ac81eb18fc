#pragma once

#include "project/build_system.hpp"

namespace fprofdoctor::project {

/// The choices in a folder's CMakeCache.txt, as options for a new one.
std::optional<Configuration> cmake_configuration(const Path& folder);

}  // namespace fprofdoctor::project
