// What the build systems share when they spell a fix.
#pragma once

#include "base/shell.hpp"
#include "project/recipe.hpp"
#include "toolchain/change.hpp"

namespace fprofdoctor::project {

/// A fix's changes to the build, with those of the fixes that it rests on.
struct BuildEdit {
  Strings compile_add;
  Strings compile_remove;
  Strings link_add;
  Strings link_remove;
  Strings link_keep;  ///< What leaves the compile step, and must stay on the link.
  bool links_own_libraries = false;
  bool archives_will_do = false;  ///< They have no constructors, BLOCK DATA or plug-ins to lose.
  Strings compiler;               ///< Empty if it stays.
  Recipe result;                  ///< With the changes made.

  [[nodiscard]] bool recompiles() const { return !compile_add.empty() || !compile_remove.empty() || !compiler.empty(); }
  /// "Add -pg when linking, and drop -s"
  [[nodiscard]] std::string in_words() const;
};

/// A fix's lines for a build system, and what the user does with them.
struct Spelling {
  enum class Use : std::uint8_t {
    by_hand,
    typed,  ///< In the project's top folder.
    appended,
    after_project_call,
    doctors_build,  ///< They call `fprofdoctor build`.
  };
  Strings lines;
  Use use = Use::by_hand;
  Path file;      ///< That takes the lines.
  Strings flags;  ///< That `fprofdoctor build` is given.

  bool operator==(const Spelling&) const = default;
};

/// For own libraries, where the build system has no way to link them in.
Spelling doctors_build_lines(const BuildEdit& edit, const Recipe& recipe);
/// The command that goes to a folder, or none if the user is there.
Strings change_folder(const Path& folder, const Recipe& recipe);

/// The changes that are commands, whatever the build system.
Strings command_lines(const toolchain::Change& change, const Recipe& recipe);
std::string shell_comment(std::string_view text, Shell shell);

/// The commands by which a change reads the profile. The snippet prints these, and the verifier runs them.
std::vector<Strings> reading_commands(const toolchain::Change& change, const Recipe& recipe);

}  // namespace fprofdoctor::project
