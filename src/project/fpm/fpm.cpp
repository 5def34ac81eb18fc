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
  if (const toml::parse_result manifest = toml::parse(text)) add_profiling_flags(manifest.table(), "", commands);
  std::ranges::stable_sort(commands, {}, &BuildCommand::line);
  return commands;
}

BuildCommands read_fpm_file(const BuildFile& file) {
  return file.name == "fpm.toml" ? BuildCommands(read_fpm_manifest(file.text)) : std::nullopt;
}

Strings fpm_lines(const BuildEdit& edit, const Recipe& recipe) {
  // --flag replaces FPM_FFLAGS, so it holds every flag. It reaches the link too, but not C or C++ files.
  const Strings& flags = edit.result.compile_flags;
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
  // A profile's flags come after the user's and would override them, so none is named.
  Strings command{"fpm", "build", "--flag", join(flags), "--c-flag", join(for_c), "--cxx-flag", join(for_c)};
  if (!for_link.empty()) command += Strings{"--link-flag", join(for_link)};
  if (!edit.compiler.empty()) command += Strings{"--compiler", edit.compiler[0]};
  return {
      shell_comment(
          "fpm does not link again when only link flags change, hence the clean. Give \"fpm run\" the same options.",
          recipe.shell),
      "fpm clean --skip", command_text(command, recipe.shell)};
}

}  // namespace

BuildSystem fpm_system() {
  return {.name = "fpm", .read = read_fpm_file, .spell = fpm_lines, .manifests = {"fpm.toml"}, .manifest_rank = 1};
}

}  // namespace fprofdoctor::project
