// A look at the build files of a copy before it is built. Nothing is run.
#pragma once

#include "project/look/commands.hpp"

namespace fprofdoctor::project {

struct BuildLook {
  std::vector<Write> writes_outside;
  Strings compilers;  ///< Those that are called by a whole path.
  /// What a rule compiles only if it is absent.
  std::set<Path> never_out_of_date;
  std::string text;  ///< Of the build files, without the rules that the build does not come to.
};

/// `commands` start the build in `top`. `own` holds the copy, and all that a build may write.
BuildLook look_at_build(std::string_view commands, const Path& top, const Path& own,
                        const host::Environment& environment);

}  // namespace fprofdoctor::project
