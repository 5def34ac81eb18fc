#pragma once

#include "base/path.hpp"
#include "base/text.hpp"

namespace fprofdoctor::project {

/// A tree of sources with a build system that the doctor can drive.
struct Project {
  Path top;
  std::string system;
  Path configured;    ///< The folder in which the user has configured it, if any.
  Strings arguments;  ///< For its build system: those that it was configured with, and then the user's.

  bool operator==(const Project&) const = default;
};

/// The ways in which the project in this folder, or the one that this build folder belongs to, can be built. Best
/// first.
std::vector<Project> projects_in(const Path& folder, std::string_view only_system = "");

/// The project's own arguments, and then these.
Strings with_arguments(const Project& project, const Strings& given);

}  // namespace fprofdoctor::project
