#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#define TOML_ENABLE_WINDOWS_COMPAT 0
// toml++ asserts that a table's name starts well, or with NDEBUG assumes it. Without either, it reports the error.
#define TOML_ASSERT(condition) static_assert(true)
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <algorithm>

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "project/build_script.hpp"
#include "project/build_system.hpp"
#include "project/fpm/last_build.hpp"
#include "project/recipe.hpp"
#include "project/spelling.hpp"

namespace fprofdoctor::project {

namespace {

/// a.b.c.d, with over 200 parts
const Pattern endless_key(R"((?:\.[^.\n]*){200})");

/// Any key named "flags", at any depth: fpm has them under features, compilers and systems.
void add_profiling_flags(const toml::node& node, std::string_view key, std::vector<BuildCommand>& commands) {
  if (const toml::table* table = node.as_table()) {
    for (const auto& [name, child] : *table) add_profiling_flags(child, name.str(), commands);
  } else if (const toml::array* list = node.as_array()) {
    for (const toml::node& child : *list) add_profiling_flags(child, key, commands);
  } else if (const std::string flags = node.value_or(std::string()); key == "flags" && contains(flags, "-pg")) {
    add_made_up_command(commands, Strings{"gfortran", "main.f90"} + split_command(flags), node.source().begin.line,
                        no_file);
  }
}

/// A manifest that fpm would refuse says nothing.
std::vector<BuildCommand> read_fpm_manifest(std::string_view text) {
  std::vector<BuildCommand> commands;
  // toml++ limits the depth of brackets, and would run out of stack on a key of many thousand parts.
  if (endless_key.search(text)) return commands;
  const toml::parse_result manifest = toml::parse(text);
  if (!manifest) return commands;
  add_profiling_flags(manifest.table(), "", commands);
  if (commands.empty()) {
    commands = commands_for_steps(Language::fortran, 0, 0, false);
    for (BuildCommand& command : commands) command.flags_shown = FlagsShown::seldom;
  }
  std::ranges::stable_sort(commands, {}, &BuildCommand::line);
  return commands;
}

BuildCommands read_fpm_file(const BuildFile& file) {
  return file.name == "fpm.toml" ? BuildCommands(read_fpm_manifest(file.text)) : std::nullopt;
}

Spelling fpm_lines(const BuildEdit& edit, const Recipe& recipe) {
  if (edit.links_own_libraries) return doctors_build_lines(edit, recipe);
  // --flag replaces FPM_FFLAGS, so it holds every flag. It reaches the link too, but not C or C++ files.
  Strings flags = edit.result.compile_flags;
  if (const auto last =
          recipe.project ? last_fpm_command(recipe.project->configured, Language::fortran) : std::nullopt) {
    flags = last->flags;
    std::erase_if(flags,
                  [&](const std::string& flag) { return has_word(edit.compile_remove + edit.link_remove, flag); });
    if (!edit.compile_add.empty()) add_once(flags, "-g");
    for (const std::string& flag : edit.compile_add) add_once(flags, flag);
  }
  Strings for_c;
  for (const std::string& flag : flags) {
    if (starts_with_any(flag,
                        {"-O", "-g", "-pg", "-m", "-fno-inline", "-fno-ipa", "-fno-omit", "-fno-optimize", "-fno-plt"}))
      for_c.push_back(flag);
  }
  Strings for_link;
  for (const std::string& flag : edit.result.link_flags) {
    if (!has_word(flags, flag)) for_link.push_back(flag);
  }
  Strings command =
      Strings{"fpm", "build"} + fpm_options_for(flags) + Strings{"--c-flag", join(for_c), "--cxx-flag", join(for_c)};
  if (!for_link.empty()) command += Strings{"--link-flag", join(for_link)};
  if (!edit.compiler.empty()) command += Strings{"--compiler", edit.compiler[0]};
  const std::string why =
      "fpm does not link again when only link flags change, hence the clean. Give \"fpm run\" the same options.";
  return {Strings{shell_comment(why, recipe.shell)} + change_folder(recipe.project ? recipe.project->top : "", recipe) +
              Strings{"fpm clean --skip", command_text(command, recipe.shell)},
          Spelling::Use::typed};
}

/// The copy lacks fpm's old objects, and "fpm clean" would delete through a link.
Strings drive_fpm(const Drive& drive) {
  Strings build{command_text(Strings{"fpm", "build"} + drive.project.arguments, drive.shell)};
  if (drive.project.configured.empty() || drive.shell == Shell::cmd) return build;
  return Strings{R"(find build -maxdepth 1 -type d -name '*_????????????????' -exec rm -r {} +)"} + build;
}

}  // namespace

BuildSystem fpm_system() {
  return {.name = "fpm",
          .read = read_fpm_file,
          .spell = fpm_lines,
          .manifests = {"fpm.toml"},
          .manifest_rank = 1,
          .configuration = fpm_configuration,
          .drive = drive_fpm,
          .release_arguments = "--profile release",
          .way_to_a_program = "For the programs of the tests, give --tests"};
}

}  // namespace fprofdoctor::project
