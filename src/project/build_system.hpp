#pragma once

#include "base/shell.hpp"
#include "project/build_script.hpp"
#include "project/project.hpp"
#include "project/recipe.hpp"
#include "project/spelling.hpp"

namespace fprofdoctor::project {

struct BuildFile {
  std::string name;  ///< Without its folder, in lower case.
  std::string_view text;
  const FileLookup& lookup;
};

using BuildCommands = std::optional<std::vector<BuildCommand>>;

/// What a build folder remembers.
struct Configuration {
  Path sources;
  Strings arguments;
  Strings variables;  ///< NAME=value
};

/// What an earlier build has left in the top folder. The names lead from there.
struct OldOutputs {
  bool exist = false;
  Strings programs;    ///< With shared libraries.
  Strings with_rules;  ///< Those that a Makefile would not make again for being old, since they have no prerequisites.
};

/// A build of a project's copy.
struct Drive {
  const Project& project;
  Aim aim = Aim::as_usual;
  OldOutputs old_outputs;
  Strings named_compilers;  ///< Those that the build files call by their whole paths.
  Shell shell = Shell::sh;
  Strings makers;  ///< On Windows, those of make, mingw32-make and ninja that are on PATH.
};

/// All that the doctor knows of one build system. Each has a folder beside this file, and a line in build_system.cpp.
struct BuildSystem {
  std::string_view name;  ///< As --build-system spells it.
  /// Nothing if the file is not one of its own.
  BuildCommands (*read)(const BuildFile& file);
  /// Says where its lines go, and what must then be rebuilt.
  Spelling (*spell)(const BuildEdit& edit, const Recipe& recipe);
  /// The lines stand alone, and can be run as they are.
  bool is_shell = false;
  /// The files in which it has written out the commands, if the folder has been configured with it.
  std::vector<Path> (*generated_files)(const Path& folder) = nullptr;
  /// The files that people write for it. Of several in one folder, that of the lowest rank says the most.
  Strings manifests;
  int manifest_rank = 0;
  /// Nothing unless the folder has been configured with it.
  std::optional<Configuration> (*configuration)(const Path& folder) = nullptr;
  /// The lines that build it, in the top folder.
  Strings (*drive)(const Drive& drive) = nullptr;
  /// The arguments for an optimised build; empty if it has no such notion.
  std::string_view release_arguments;
  /// Its build is a script for sh, on Windows too.
  bool needs_sh = false;
  /// Its typed fixes go to the folder that was configured, and not to the top one.
  bool fixes_where_configured = false;
  /// What to do when its build makes no program.
  std::string_view way_to_a_program = "Name the target or the option that builds your program";
};

BuildSystem autotools_system();
BuildSystem cmake_system();
BuildSystem codeblocks_system();
BuildSystem fpm_system();
BuildSystem make_system();
BuildSystem meson_system();
BuildSystem vscode_system();
std::vector<BuildSystem> shell_systems();

const std::vector<BuildSystem>& build_systems();
const BuildSystem& build_system_named(std::string_view name);
/// What --build-system accepts.
Strings build_system_names();
Strings driven_system_names();
/// Chooses the reader by the name and the text. `file` is empty for standard input.
BuildScript read_build_file(const std::string& file, std::string_view text, const FileLookup& lookup);
/// Of the files that describe a folder's build, those that say the most.
std::vector<Path> build_files_in(const Path& folder);

}  // namespace fprofdoctor::project
