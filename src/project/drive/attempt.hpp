#pragma once

#include "host/execution.hpp"
#include "host/new_folder.hpp"
#include "project/drive/script.hpp"
#include "project/project.hpp"
#include "project/spelling.hpp"
#include "toolchain/workspace.hpp"

namespace fprofdoctor::project {

/// One build of a project, in a copy that has a new folder to itself.
struct Attempt {
  Project project;
  Aim aim;
  host::NewFolder folder;
  Path copy;
  std::string recipe;
  host::Execution execution;
  Strings errors;             ///< The first real one in the log, with the lines that belong to it.
  std::vector<Path> outputs;  ///< The files that it made or changed, and that may be started.
  Strings unreadable;         ///< What could not be copied.
  Strings absorbed;           ///< What it wrote outside the copy, and a layer took in the user's place.
  /// The variables by which a program finds others and its libraries, where they name the original.
  std::map<std::string, std::string> search_paths;

  [[nodiscard]] Path log() const { return folder.path() / "build.log"; }
};

/// `pasted` is a fix, which is followed as a user would. Throws InputError.
Attempt attempt_build(const Project& project, Aim aim, const Spelling& pasted, const Path& out,
                      const toolchain::Workspace& workspace);

/// Build systems keep their own test programs in these.
bool is_private_folder(std::string_view name);

}  // namespace fprofdoctor::project
