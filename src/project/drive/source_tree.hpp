#pragma once

#include <map>
#include <set>
#include <vector>

#include "project/project.hpp"

namespace fprofdoctor::project {

/// A project's files, without the build folders that are not in use; and its neighbours: the files and folders outside
/// it that it names with `../`, or that its links lead to. All paths are whole.
struct SourceTree {
  enum class Kind : std::uint8_t {
    folder,
    file,  ///< Or a link to a file elsewhere, which a build could write through.
    object,
    program,  ///< Or a shared library.
    link,
    left_behind,  ///< Too large to copy, so the copy has a link to it.
    git_objects,  ///< git can read these where they are.
  };

  Path top;
  Path base;             ///< The folder above all the others.
  std::set<Path> roots;  ///< The top folder and its neighbours.
  std::map<Path, Kind> entries;

  [[nodiscard]] bool holds(const Path& path) const;
};

/// Throws InputError beyond the limits. `out` is left out.
SourceTree list_source_tree(const Project& project, const Path& out);
/// For a run. Where the kernel guards them, what is large is left behind, and so is all that lies beside the folder.
SourceTree list_working_folder(const Path& folder);

}  // namespace fprofdoctor::project
