#include "project/fpm/last_build.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "host/files.hpp"
#include "project/compile_commands.hpp"
#include "toolchain/flags.hpp"

namespace fprofdoctor::project {

namespace {

bool is_fpms_own(const Strings& flag) {
  const std::string text = comparable_path(join(flag, ""));
  return !text.starts_with('-') || starts_with_any(text, {"-ibuild/", "-i././", "-dfpm_"}) ||
         starts_with_any(flag[0], {"-J", "-module"}) ||
         is_one_of(flag[0], {"-c", "-o", "-cpp", "-ffree-form", "-ffixed-form", "-fimplicit-none",
                             "-Werror=implicit-interface"});
}

/// If the flags hold all of a profile's, it takes those out.
bool take_profile(Strings& flags, const Strings& of_profile) {
  if (!std::ranges::all_of(of_profile, [&](const std::string& flag) { return has_word(flags, flag); })) return false;
  std::erase_if(flags, [&](const std::string& flag) { return has_word(of_profile, flag); });
  return true;
}

}  // namespace

std::optional<FpmCommand> last_fpm_command(const Path& build, Language language) {
  const std::string text = host::try_read_file(build / "compile_commands.json", largest_text).value_or("");
  for (const BuildCommand& command : read_compile_commands(text, no_file)) {
    if (command.sources.empty() || source_language(command.sources[0]) != language) continue;
    FpmCommand last{command.words[0]};
    for (const Strings& flag : toolchain::group_flags({command.words.begin() + 1, command.words.end()})) {
      if (!is_fpms_own(flag)) last.flags += flag;
    }
    return last;
  }
  return std::nullopt;
}

Strings fpm_options_for(Strings flags) {
  const bool is_release = toolchain::optimisation_level(flags) == "-O3" &&
                          take_profile(flags, {"-O3", "-funroll-loops", "-Wimplicit-interface", "-fPIC",
                                               "-fmax-errors=1", "-fcoarray=single"});
  return (is_release ? Strings{"--profile", "release"} : Strings()) +
         (flags.empty() ? Strings() : Strings{"--flag", join(flags)});
}

std::optional<Configuration> fpm_configuration(const Path& folder) {
  if (!host::is_file(folder / "cache.toml")) return std::nullopt;
  std::optional<FpmCommand> fortran = last_fpm_command(folder, Language::fortran);
  if (!fortran) return std::nullopt;
  // Named as a profile, these give way when the user asks for another.
  const bool is_debug =
      take_profile(fortran->flags, {"-Wall", "-Wextra", "-Wimplicit-interface", "-Wno-external-argument-mismatch",
                                    "-fPIC", "-fmax-errors=1", "-g", "-fcheck=bounds", "-fcheck=array-temps",
                                    "-fbacktrace", "-fcoarray=single"});
  Configuration found{folder / "..",
                      (is_debug ? Strings{"--profile", "debug"} : Strings()) + fpm_options_for(fortran->flags)};
  if (fortran->compiler != "gfortran") found.arguments += {"--compiler", fortran->compiler};
  for (const auto& [language, name] : {std::pair{Language::c, "c"}, {Language::cxx, "cxx"}}) {
    std::optional<FpmCommand> last = last_fpm_command(folder, language);
    if (!last) continue;
    if (is_debug) take_profile(last->flags, {"-Wall", "-Wextra", "-fPIC", "-fmax-errors=1", "-g"});
    if (!last->flags.empty()) found.arguments += {fmt::format("--{}-flag", name), join(last->flags)};
    if (!is_one_of(last->compiler, {"gcc", "g++"}))
      found.arguments += {fmt::format("--{}-compiler", name), last->compiler};
  }
  return found;
}

}  // namespace fprofdoctor::project
