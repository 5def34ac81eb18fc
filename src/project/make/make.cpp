#include <algorithm>

#include "base/printable.hpp"
#include "base/shell.hpp"
#include "project/build_system.hpp"
#include "project/make/makefile.hpp"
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
  const bool is_named =
      starts_with_any(file.name, {"makefile", "gnumakefile"}) || ends_with_any(file.name, {".mk", ".mak"});
  if (!is_named && !looks_like_makefile(file.text)) return std::nullopt;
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

Strings make_lines(const BuildEdit& edit, const Recipe& recipe) {
  const std::string file = recipe.place.empty() ? "the Makefile" : printable(recipe.place);
  const std::string rebuild = edit.recompiles() ? "rebuild everything: make -B" : "delete the program, and run make";
  const bool unreachable = (edit.recompiles() && recipe.compile_variables.empty()) ||
                           (!(edit.link_add + edit.link_remove).empty() && recipe.link_variables.empty());
  if (recipe.read_makefile && unreachable) {
    return {printable(fmt::format("# The commands in {} use no variable for this. In them, {}. Then {}", file,
                                  edit.in_words(), rebuild))};
  }
  Strings lines{fmt::format("# At the end of {}. Then {}", file, rebuild)};
  if (!edit.compiler.empty()) {
    lines.push_back(
        fmt::format("override {} = {}", by_language(recipe.language, "FC", "CC", "CXX"), make_words(edit.compiler)));
  }
  if (recipe.read_makefile) {
    edit_variables(lines, recipe.compile_variables, edit.compile_add, recipe.flag_variables, edit.compile_remove);
    edit_variables(lines, recipe.link_variables, edit.link_add, recipe.flag_variables, edit.link_remove);
    return lines;
  }
  // Many Makefiles ignore FFLAGS and LDFLAGS, and nearly all name the compiler by one of these.
  Strings added = edit.compile_add;
  for (const std::string& flag : edit.link_add) add_once(added, flag);
  edit_variables(lines, {"FC", "F90", "CC", "CXX"}, added, {"FFLAGS", "FCFLAGS", "CFLAGS", "CXXFLAGS", "LDFLAGS"},
                 edit.compile_remove.empty() ? edit.link_remove : edit.compile_remove);
  return lines;
}

}  // namespace

BuildSystem make_system() {
  return {.name = "make",
          .read = read_make_file,
          .spell = make_lines,
          .manifests = {"GNUmakefile", "Makefile", "makefile"},
          .manifest_rank = 2};
}

}  // namespace fprofdoctor::project
