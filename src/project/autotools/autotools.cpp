#include <algorithm>

#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "host/files.hpp"
#include "project/build_system.hpp"
#include "project/make/makefile.hpp"
#include "toolchain/change.hpp"

namespace fprofdoctor::project {

namespace {

/// ac_cs_config='CFLAGS=-O3 --enable-mpi', in config.status
const Pattern kept_arguments(R"((?m)^ac_cs_config=(.*)$)");
const Pattern kept_sources(R"((?m)^srcdir=(.*)$)");
/// S["CFLAGS"]="-g -O2"
const Pattern substituted(R"re((?m)^S\["(\w+)"\]="([^"\n]*)"$)re");

std::string status_of(const Path& folder) {
  return folder.empty() ? "" : host::try_read_file(folder / "config.status", largest_text).value_or("");
}

std::optional<Configuration> autotools_configuration(const Path& folder) {
  const std::string status = status_of(folder);
  if (!kept_arguments.search(status)) return std::nullopt;
  const Path sources = (folder / join(split_command(kept_sources.capture(status)))).lexically_normal();
  // They are quoted twice: once for the assignment, and once for eval.
  return Configuration{sources, split_command(join(split_command(kept_arguments.capture(status))))};
}

/// Nothing if configure gave the variable no value.
std::optional<Strings> configured_value(std::string_view status, std::string_view name) {
  for (const Pattern::Groups& found : substituted.search_all(status)) {
    if (found[1] == name) return split_words(found[2]);
  }
  return std::nullopt;
}

BuildCommands read_autotools_file(const BuildFile& file) {
  if (is_one_of(file.name, {"configure", "configure.ac", "configure.in", "makefile.am"}))
    return std::vector<BuildCommand>();
  const bool is_generated =
      file.name.ends_with("makefile") && contains(file.text.substr(0, 600), "from Makefile.in by configure");
  return is_generated ? BuildCommands(read_makefile(file.text, file.lookup)) : std::nullopt;
}

std::vector<Path> files_from_configure(const Path& folder) {
  return host::is_file(folder / "config.status") && host::is_file(folder / "Makefile")
             ? std::vector{folder / "Makefile"}
             : std::vector<Path>();
}

/// Sets NAME=... among configure's arguments, from the value that was given, or else that configure chose.
void edit_argument(Strings& arguments, const std::string& name, Strings flags, const Strings& add,
                   const Strings& remove) {
  const auto is_it = [&](const std::string& word) { return word.starts_with(name + "="); };
  if (const auto given = std::ranges::find_if(arguments, is_it); given != arguments.end())
    flags = split_words(given->substr(name.size() + 1));
  const Strings before = flags;
  std::erase_if(flags, [&](const std::string& flag) { return has_word(remove, flag) || has_word(add, flag); });
  flags += add;
  if (flags == before) return;
  std::erase_if(arguments, is_it);
  arguments.push_back(fmt::format("{}={}", name, join(flags)));
}

Strings configure_arguments(const Project& project) {
  Strings arguments = project.arguments;
  std::erase(arguments, "check");
  return arguments;
}

/// A library's examples are often check_PROGRAMS. With no TESTS they are built, and not run.
Strings make_command(const Project& project) {
  return has_word(project.arguments, "check") ? Strings{"make", "check", "TESTS="} : Strings{"make"};
}

/// An edit to the Makefile would be erased by the next "make -B" or config.status.
Spelling autotools_lines(const BuildEdit& edit, const Recipe& recipe) {
  if (edit.links_own_libraries && !edit.archives_will_do) return doctors_build_lines(edit, recipe);
  const Project project = recipe.project.value_or(Project{"."});
  const std::string status = status_of(project.configured);
  Strings arguments = configure_arguments(project);
  Strings link_add = edit.link_add + edit.link_keep;
  // libtool takes -static for itself, and its own flag for that fails configure's tests.
  const bool all_static = has_word(link_add, "-static") && host::is_file(project.configured / "libtool");
  if (all_static) std::erase(link_add, "-static");
  for (const std::string name : {"CFLAGS", "CXXFLAGS", "FCFLAGS", "FFLAGS"}) {
    const std::optional<Strings> value = configured_value(status, name);
    // The link gets these too.
    if (value || status.empty())
      edit_argument(arguments, name, value.value_or(Strings{"-g", "-O2"}), edit.compile_add,
                    edit.compile_remove + edit.link_remove);
  }
  const Strings link_flags = configured_value(status, "LDFLAGS").value_or(Strings());
  edit_argument(arguments, "LDFLAGS", link_flags, link_add, edit.link_remove);
  if (!edit.compiler.empty())
    arguments.push_back(fmt::format("{}={}", by_language(recipe.language, "FC", "CC", "CXX"), join(edit.compiler)));
  if (edit.links_own_libraries || all_static) arguments += {"--disable-shared", "--enable-static"};

  const Path folder = project.configured.empty() ? project.top : project.configured;
  const Path script = host::real_path(project.top).lexically_relative(host::real_path(folder)) / "configure";
  Strings make = make_command(project);
  if (all_static) make.push_back("LDFLAGS=" + join(link_flags + link_add + Strings{"-all-static"}));
  Strings lines{shell_comment(
      status.empty() ? "Give configure your usual arguments too:" : "These are your arguments to configure, changed:",
      recipe.shell)};
  lines += change_folder(folder, recipe);
  if (recipe.project && !host::is_file(project.top / "configure")) lines.emplace_back("autoreconf -i");
  return {lines + Strings{command_text(Strings{script.string()} + arguments, recipe.shell), "make clean",
                          command_text(make, recipe.shell)},
          Spelling::Use::typed};
}

/// A tree that is configured may have been edited since, so configure runs only where it has to.
Strings drive_autotools(const Drive& drive) {
  const Project& project = drive.project;
  const Path inside = project.configured_inside();
  Strings lines;
  if (!host::is_file(project.top / "configure")) lines.emplace_back("autoreconf -i");
  if (!inside.empty() && inside != ".") lines.push_back(command_text({"cd", "./" + inside.generic_string()}));
  if (inside.empty() || project.reconfigured) {
    const Path script = (inside.empty() ? Path(".") : Path(".").lexically_relative(inside)) / "configure";
    lines.push_back(command_text(Strings{script.generic_string()} + configure_arguments(project)));
  }
  return lines + Strings{command_text(make_command(project) + project.jobs)};
}

}  // namespace

BuildSystem autotools_system() {
  return {
      .name = "autotools",
      .read = read_autotools_file,
      .spell = autotools_lines,
      .generated_files = files_from_configure,
      .manifests = {"configure.ac", "configure.in", "configure"},
      .manifest_rank = 6,
      .configuration = autotools_configuration,
      .drive = drive_autotools,
      .needs_sh = true,
      .fixes_where_configured = true,
      .way_to_a_program = "Give configure's option for your program, or the word check for the programs of the tests"};
}

}  // namespace fprofdoctor::project
