// One file beside this for each build system. Each says where its lines go, and what must then be rebuilt.
#pragma once

#include "formats/command_line.hpp"
#include "model/report.hpp"

namespace fprofdoctor {

/// A fix's changes to the build, with those of the fixes that it rests on.
struct BuildEdit {
  Words compile_add;
  Words compile_remove;
  Words link_add;
  Words link_remove;
  Words compiler;  ///< Empty if it stays.
  Setup result;    ///< The Recipe's flags with the changes made.

  [[nodiscard]] bool recompiles() const { return !compile_add.empty() || !compile_remove.empty() || !compiler.empty(); }
  /// "Add -pg when linking, and drop -s"
  [[nodiscard]] std::string in_words() const;
};

Words shell_lines(const BuildEdit& edit, const Recipe& recipe);
Words make_lines(const BuildEdit& edit, const Recipe& recipe);
Words cmake_lines(const BuildEdit& edit, const Recipe& recipe);
Words fpm_lines(const BuildEdit& edit, const Recipe& recipe);
Words meson_lines(const BuildEdit& edit, const Recipe& recipe);

/// The changes that are commands, whatever the build system.
Words command_lines(const Change& change, const Recipe& recipe);
std::string shell_comment(std::string_view text, Shell shell);

}  // namespace fprofdoctor
