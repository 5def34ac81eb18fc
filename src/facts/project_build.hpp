#pragma once

#include <map>

#include "facts/vocabulary.hpp"
#include "project/project.hpp"

namespace fprofdoctor::facts {

/// What came of building a copy of the project.
struct ProjectBuild {
  enum class Unchanged : std::uint8_t { not_tried, builds, fails };

  project::Project project;
  project::Aim aim = project::Aim::as_usual;
  Path folder;  ///< Holds the copy, with its neighbours.
  Path copy;
  Path log;  ///< Empty if it could not be kept.
  std::string recipe;
  std::string ending;  ///< Empty if the build succeeded.
  Strings errors;      ///< Of this build; of the one for gprof, if that failed and this is for a recording.
  std::vector<Path> programs;
  Unchanged unchanged = Unchanged::not_tried;  ///< How it goes without the doctor's flags, or without the fix.
  Strings usage;                               ///< What a build that makes no program says to type instead.
  Strings unreadable;
  Strings absorbed;                                 ///< What it meant to write outside its copy.
  std::map<std::string, std::string> search_paths;  ///< For a run, in place of the user's.

  [[nodiscard]] bool failed() const { return programs.empty(); }
};

}  // namespace fprofdoctor::facts
