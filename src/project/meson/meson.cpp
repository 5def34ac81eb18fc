#include <algorithm>

#include "base/limits.hpp"
#include "base/printable.hpp"
#include "host/files.hpp"
#include "project/build_script.hpp"
#include "project/build_system.hpp"
#include "project/drive/script.hpp"
#include "project/meson/configuration.hpp"
#include "project/meson/manifest.hpp"
#include "project/ninja.hpp"
#include "project/recipe.hpp"
#include "project/spelling.hpp"

namespace fprofdoctor::project {

namespace {

bool is_mesons_ninja_file(std::string_view text) { return contains(text.substr(0, 400), "Meson"); }

BuildCommands read_meson_file(const BuildFile& file) {
  if (file.name == "meson.build") return read_meson_build(file.text, file.lookup);
  if (file.name.ends_with(".ninja") && is_mesons_ninja_file(file.text)) return read_ninja_file(file.text, file.lookup);
  return std::nullopt;
}

std::vector<Path> files_from_meson(const Path& folder) {
  const Path file = folder / "build.ninja";
  return is_mesons_ninja_file(host::try_read_file(file, 400).value_or("")) ? std::vector{file} : std::vector<Path>();
}

/// One C file makes Meson link with the C driver, so every language must be named.
std::string meson_call(std::string_view function, const Strings& flags) {
  std::string arguments;
  for (const std::string& flag : flags)
    arguments += "'" + replace_all(replace_all(printable(flag), "\\", "\\\\"), "'", "\\'") + "', ";
  return fmt::format("{}({}language: ['fortran', 'c', 'cpp'])", function, arguments);
}

bool option_makes_archives(const BuildEdit& edit, const Recipe& recipe) {
  if (!edit.archives_will_do || !(edit.compile_add + edit.link_add).empty() || recipe.shell != Shell::sh ||
      !recipe.project || recipe.project->configured.empty())
    return false;
  // These ignore every option.
  return std::ranges::none_of(host::files_below(recipe.project->top), [](const Path& file) {
    return file.filename() == "meson.build" &&
           contains_any(host::try_read_file(file, largest_text).value_or(""), {"shared_library", "both_libraries"});
  });
}

Spelling static_build_lines(const Recipe& recipe) {
  const Project& project = recipe.project.value();
  Strings setup = Strings{"meson", "setup", "build-static"} + project.arguments;
  std::erase_if(setup, [](const std::string& word) { return word.starts_with("-Ddefault_library="); });
  // Meson's test of the compiler would write over gmon.out.
  setup = Strings{"env", "GMON_OUT_PREFIX=build-static/compiler-test"} + project.variables + setup;
  return {
      Strings{"# This makes a second build folder with your options. Then run the program that is in build-static."} +
          change_folder(project.top, recipe) +
          Strings{command_text(setup + Strings{"-Ddefault_library=static"}), "ninja -C build-static"},
      Spelling::Use::typed};
}

Spelling meson_lines(const BuildEdit& edit, const Recipe& recipe) {
  if (edit.links_own_libraries)
    return option_makes_archives(edit, recipe) ? static_build_lines(recipe) : doctors_build_lines(edit, recipe);
  if (!edit.compiler.empty()) {
    return {Strings{shell_comment("A build folder keeps its compiler, so make a new one:", recipe.shell)} +
            command_lines(toolchain::set_variable(by_language(recipe.language, "FC", "CC", "CXX"), join(edit.compiler)),
                          recipe) +
            Strings{"meson setup build-profile"}};
  }
  Strings lines{"# In the top meson.build, straight after project(). Then build as usual."};
  Strings added = edit.compile_add;
  // Meson has no way to take a flag back, so it is overridden where that can be done.
  for (const std::string& flag : edit.compile_remove) {
    if (flag.starts_with("-f"))
      added.push_back(flag.starts_with("-fno-") ? "-f" + flag.substr(5) : "-fno-" + flag.substr(2));
  }
  const Strings& removed = edit.compile_remove.empty() ? edit.link_remove : edit.compile_remove;
  if (!removed.empty())
    lines.push_back(printable(fmt::format(
        "# Delete {} from meson.build, and from the options that \"meson configure\" lists.", join(removed))));
  if (!added.empty()) lines.push_back(meson_call("add_project_arguments", added));
  if (const Strings linked = edit.link_add + edit.link_keep; !linked.empty())
    lines.push_back(meson_call("add_project_link_arguments", linked));
  return {lines, Spelling::Use::after_project_call, recipe.project ? recipe.project->top / "meson.build" : ""};
}

Strings drive_meson(const Drive& drive) {
  return {command_text(Strings{"meson", "setup", std::string(build_folder)} + drive.project.arguments, drive.shell),
          command_text(Strings{"ninja", "-C", std::string(build_folder)} + drive.project.jobs, drive.shell)};
}

}  // namespace

BuildSystem meson_system() {
  return {.name = "meson",
          .read = read_meson_file,
          .spell = meson_lines,
          .generated_files = files_from_meson,
          .manifests = {"meson.build"},
          .manifest_rank = 4,
          .configuration = meson_configuration,
          .drive = drive_meson,
          .release_arguments = "-Dbuildtype=release"};
}

}  // namespace fprofdoctor::project
