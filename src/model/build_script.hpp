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
  bool made_up = false;    ///< The words were put together here, and are not the user's own.
  Words sources;
  std::string output;
  Words variables;  ///< In a Makefile, those that the command really expands.

  [[nodiscard]] std::string place() const { return line == 0 ? file : fmt::format("{}:{}", file, line); }
};

/// What build files and logs say, without anything having been run.
struct BuildScript {
  std::vector<BuildCommand> commands;
  std::string system;          ///< As --build-system spells it.
  bool is_build_file = false;  ///< And not a log or a post.
};

}  // namespace fprofdoctor
