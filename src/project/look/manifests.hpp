#pragma once

#include "project/look/commands.hpp"

namespace fprofdoctor::project {

/// Gives the reader what the CMake and Meson files below `top` would write or run. `call` is the command that
/// configures them. Returns their text.
std::string read_manifests(const Path& top, const Strings& call, const host::Environment& environment,
                           CommandReader& reader);

}  // namespace fprofdoctor::project
