#pragma once

#include <vector>

#include "base/path.hpp"

namespace fprofdoctor::project {

/// A path that a file spells with `../`.
struct Reference {
  Path climbed_to;
  Path target;
};

/// Those of a build file or a script, and a source's includes. Any other file has none.
std::vector<Reference> references_in(const Path& file, const Path& top);

/// Whether it is a build file or a script that may run git.
bool calls_git(const Path& file);

/// Whether a folder is some project's own, and not just a place where projects are kept.
bool is_part_of_a_project(const Path& folder);

}  // namespace fprofdoctor::project
