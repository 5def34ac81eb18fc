#include <algorithm>

#include "base/printable.hpp"
#include "base/shell.hpp"
#include "host/files.hpp"
#include "project/build_system.hpp"
#include "project/make/makefile.hpp"
#include "project/make/recursion.hpp"
#include "project/recipe.hpp"
#include "project/spelling.hpp"

namespace fprofdoctor::project {

namespace {

/// A rule, followed by a command that uses one of make's variables.
bool looks_like_makefile(std::string_view text) {
  bool after_rule = false;
  for (const std::string_view line : split_lines(text)) {
    if (!starts_with_any(line, {"\t", " "})) {
      after_rule = contains(line, ":");
    } else if (after_rule && starts_with_any(trim(line), {"$(", "${", "@$("})) {
      return true;
    }
  }
  return false;
}

BuildCommands read_make_file(const BuildFile& file) {
  if (!is_makefile_name(file.name) && !looks_like_makefile(file.text)) return std::nullopt;
  return read_makefile(file.text, file.lookup);
}

std::string make_words(const Strings& flags) {
  return replace_all(replace_all(command_text(flags), "$", "$$"), "#", "\\#");
}

/// `override` holds even when the variable is also given on make's command line.
void edit_variables(Strings& lines, const Strings& adding_to, const Strings& add, const Strings& removing_from,
                    const Strings& remove) {
  for (const std::string& name : remove.empty() ? Strings() : removing_from) {
    // A comma would end the function's argument.
    const std::string words = replace_all(make_words(remove), ",", "$(strip ,)");
    add_once(lines, fmt::format("override {0} := $(filter-out {1},$({0}))", name, words));
  }
  for (const std::string& name : add.empty() ? Strings() : adding_to)
    add_once(lines, fmt::format("override {} += {}", name, make_words(add)));
}

/// A value for the objects alone leaves the flag on the link, which often uses the same variable.
void drop_for_objects(Strings& lines, const Strings& names, const Strings& flags) {
  for (const std::string& name : names) {
    lines.push_back(fmt::format("compile_{0} := $(filter-out {1},$({0}))", name, make_words(flags)));
    lines.push_back(fmt::format("%.o: override {0} = $(compile_{0})", name));
  }
}

bool forcing_is_safe(const Recipe& recipe) {
  if (recipe.project && forcing_resets_a_text(recipe.project->top)) return false;
  return (recipe.read_makefile && !recipe.calls_make) || (recipe.project && can_be_forced(recipe.project->top));
}

std::string rebuilding_everything(const Recipe& recipe) {
  return fmt::format("rebuild everything: {}", forcing_is_safe(recipe) ? "make -B" : "make clean, then make");
}

/// Only the command line reaches the Makefiles below the top one.
Spelling recursive_make_lines(const BuildEdit& edit, const Recipe& recipe) {
  Strings added = edit.compile_add;
  for (const std::string& flag : edit.link_add) add_once(added, flag);
  if (!(edit.compile_remove + edit.link_remove).empty() || added.empty())
    return {{printable(
        fmt::format("# In each of the Makefiles, {}. Then {}", edit.in_words(), rebuilding_everything(recipe)))}};
  // This command stands in for the user's last one, which may be where these came from.
  for (const char* flag : {"-g", "-pg"}) {
    if (has_word(edit.result.compile_flags, flag)) add_once(added, flag);
  }
  const bool forces = forcing_is_safe(recipe);
  Strings command = forces ? Strings{"make", "-B"} : Strings{"make"};
  for (const Language language : {Language::fortran, Language::c, Language::cxx}) {
    const Strings compiler =
        language == recipe.language ? edit.result.compiler : Strings{by_language(language, "gfortran", "cc", "c++")};
    command.push_back(fmt::format("{}={}", by_language(language, "FC", "CC", "CXX"), command_text(compiler + added)));
  }
  return {Strings{shell_comment("Only variables on the command line reach the Makefiles below the top one:",
                                recipe.shell)} +
              change_folder(recipe.project ? recipe.project->top : "", recipe) +
              (forces ? Strings() : Strings{"make clean"}) + Strings{command_text(command, recipe.shell)},
          Spelling::Use::typed};
}

Path top_makefile(const Recipe& recipe) {
  for (const std::string& name : recipe.project ? make_system().manifests : Strings()) {
    if (host::is_file(recipe.project->top / name)) return recipe.project->top / name;
  }
  return {};
}

Spelling make_lines(const BuildEdit& edit, const Recipe& recipe) {
  if (edit.links_own_libraries) return doctors_build_lines(edit, recipe);
  if (recipe.calls_make && recipe.compile_variables.empty()) return recursive_make_lines(edit, recipe);
  const std::string file = recipe.place.empty() ? "the Makefile" : printable(recipe.place);
  const std::string rebuild = edit.recompiles() ? rebuilding_everything(recipe) : "delete the program, and run make";
  if (recipe.compiles_in_the_link && !edit.link_keep.empty())
    return {
        {fmt::format("# {} compiles and links in one command. Split it: compile with -c and without -pg, and link the "
                     "objects with -pg",
                     file)}};
  const bool unreachable = (edit.recompiles() && recipe.compile_variables.empty()) ||
                           (!(edit.link_add + edit.link_remove).empty() && recipe.link_variables.empty());
  if (recipe.read_makefile && unreachable) {
    return {{printable(fmt::format("# The commands in {} use no variable for this. In them, {}. Then {}", file,
                                   edit.in_words(), rebuild))}};
  }
  Strings lines{fmt::format("# At the end of {}. Then {}", file, rebuild)};
  if (!edit.compiler.empty()) {
    lines.push_back(
        fmt::format("override {} = {}", by_language(recipe.language, "FC", "CC", "CXX"), make_words(edit.compiler)));
  }
  const Strings flag_variables =
      recipe.read_makefile ? recipe.flag_variables : Strings{"FFLAGS", "FCFLAGS", "CFLAGS", "CXXFLAGS", "LDFLAGS"};
  Strings compile_remove = edit.compile_remove;
  for (const std::string& flag : edit.link_keep) std::erase(compile_remove, flag);
  if (recipe.read_makefile) {
    edit_variables(lines, recipe.compile_variables, edit.compile_add, flag_variables, compile_remove);
    edit_variables(lines, recipe.link_variables, edit.link_add, flag_variables, edit.link_remove);
  } else {
    // Many Makefiles ignore FFLAGS and LDFLAGS, and nearly all name the compiler by one of these.
    Strings added = edit.compile_add;
    for (const std::string& flag : edit.link_add) add_once(added, flag);
    edit_variables(lines, {"FC", "F90", "CC", "CXX"}, added, flag_variables,
                   compile_remove.empty() ? edit.link_remove : compile_remove);
  }
  if (!edit.link_keep.empty())
    drop_for_objects(lines, recipe.read_makefile ? recipe.object_flag_variables : flag_variables, edit.link_keep);
  return {lines, Spelling::Use::appended, recipe.place.empty() ? top_makefile(recipe) : Path(recipe.place)};
}

Strings drive_make(const Drive& drive) {
  const std::string make = drive.makers.empty() || drive.makers[0] == "ninja" ? "make" : drive.makers[0];
  return {command_text(Strings{make} + drive.project.jobs + drive.project.arguments, drive.shell)};
}

}  // namespace

BuildSystem make_system() {
  return {.name = "make",
          .read = read_make_file,
          .spell = make_lines,
          .manifests = {"GNUmakefile", "makefile", "Makefile"},
          .manifest_rank = 2,
          .drive = drive_make};
}

}  // namespace fprofdoctor::project
