#pragma once

#include "project/recipe.hpp"
#include "project/spelling.hpp"
#include "toolchain/change.hpp"

namespace fprofdoctor::project {

/// `earlier` are the changes that these rest on.
std::string snippet_of(const toolchain::Changes& changes, const Recipe& recipe, const toolchain::Changes& earlier = {});
/// The part of the snippet that changes the build. It has no lines if nothing is built again.
Spelling build_lines_of(const toolchain::Changes& changes, const Recipe& recipe, toolchain::Changes earlier = {});
/// Whether the snippet is an edit to the user's build files, and not commands that stand alone.
bool is_spelled_for_build_files(const toolchain::Changes& changes, const Recipe& recipe);

}  // namespace fprofdoctor::project
