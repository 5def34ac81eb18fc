#pragma once

#include <algorithm>

#include "model/toolchain.hpp"

namespace fprofdoctor {

/// One call of a compiler, from a build file or a log.
struct BuildCommand {
  std::string file;
  std::size_t line = 0;
  Words words;  ///< From the compiler on.
  Language language = Language::fortran;
  bool compiles = false;
  bool links = false;
  bool uncertain = false;  ///< Part of it is known only when the build runs.
  Words sources;
  std::string output;
  Words variables;  ///< In a Makefile, those that the command really expands.

  [[nodiscard]] std::string place() const { return line == 0 ? file : fmt::format("{}:{}", file, line); }
};

/// What build files and logs say, without anything having been run.
struct BuildScript {
  std::vector<BuildCommand> commands;  ///< At least one.
  std::string system;                  ///< As --build-system spells it.
  bool for_windows = false;
  bool is_makefile = false;
};

}  // namespace fprofdoctor
