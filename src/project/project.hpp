#pragma once

#include <cstdint>

#include "base/path.hpp"
#include "base/text.hpp"

namespace fprofdoctor::project {

/// What a build is for.
enum class Aim : std::uint8_t {
  as_usual,
  recording,  ///< With -g, and not stripped.
  gprof,      ///< With -pg too, and its own libraries linked in where the program stays the same.
};

/// A tree of sources with a build system that the doctor can drive.
struct Project {
  Path top;
  std::string system;
  Path configured;            ///< The folder in which the user has configured it, if any.
  Strings arguments;          ///< For its build system: those that it was configured with, and then the user's.
  Strings variables;          ///< NAME=value, as they were when it was configured.
  bool reconfigured = false;  ///< The user has given arguments.
  Strings flags;              ///< For every call of a compiler.
  Strings jobs;               ///< Such as -j4, if the user has asked for it.
  std::vector<Path> also_configured;

  bool operator==(const Project&) const = default;

  /// The configured folder as it is named from the top one; empty if it is not in there.
  [[nodiscard]] Path configured_inside() const;
};

/// The ways in which the project in this folder, or the one that this build folder belongs to, can be built. Best
/// first.
std::vector<Project> projects_in(const Path& folder, std::string_view only_system = "");

/// Puts the user's arguments after the project's own.
void add_arguments(Project& project, const Strings& given);

}  // namespace fprofdoctor::project
