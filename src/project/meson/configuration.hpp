#pragma once

#include "project/build_system.hpp"

namespace fprofdoctor::project {

/// Meson cannot move a configured folder, so this is what makes another like it.
std::optional<Configuration> meson_configuration(const Path& folder);

}  // namespace fprofdoctor::project
