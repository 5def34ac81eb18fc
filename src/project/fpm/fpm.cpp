#include <algorithm>

#include "base/shell.hpp"
#include "project/build_script.hpp"
#include "project/build_system.hpp"
#include "project/recipe.hpp"
#include "project/spelling.hpp"

namespace fprofdoctor::project {

namespace {

std::vector<BuildCommand> read_fpm_manifest(std::string_view text) {
  std::vector<BuildCommand> commands;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::size_t equals = line.find('=');
    const std::string_view key = trim(line.substr(0, equals));
    if (equals == std::string_view::npos || key.starts_with('#') || !(key == "flags" || key.ends_with(".flags")) ||
        !contains(line, "-pg"))
      continue;
    const Strings value = split_command(line.substr(equals + 1));
    if (!value.empty())
      add_made_up_command(commands, Strings{"gfortran", "main.f90"} + split_command(value[0]), number, no_file);
  }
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
