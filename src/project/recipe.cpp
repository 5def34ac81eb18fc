#include "project/recipe.hpp"

#include <algorithm>

namespace fprofdoctor::project {

namespace {

/// The variable by which one added line can reach this command.
std::string best_variable(const BuildCommand& command, bool for_link) {
  const auto merit = [&](const std::string& name) {
    const std::string spelled = upper(name);
    const bool for_links = starts_with_any(spelled, {"LD", "LINK", "LFLAGS"});
    if (contains_any(spelled, {"FLAG", "OPT"})) return for_links == for_link ? 4 : 3;
    return is_one_of(spelled,
                     {"FC", "F90", "F77", "CC", "CXX", "LD", "LINK", "MPIF90", "MPIFC", "MPICC", "COMPILER", "FORTRAN"})
               ? 2
               : 0;
  };
  const auto best = std::ranges::max_element(command.variables, {}, merit);
  return best == command.variables.end() || merit(*best) == 0 ? "" : *best;
}

/// Empty if some command is out of reach, or if it takes too many.
Strings variables_reaching(const std::vector<BuildCommand>& commands, bool for_link) {
  Strings names;
  for (const BuildCommand& command : commands) {
    if (!(for_link ? command.links : command.compiles)) continue;
    // Such a rule is for another compiler or machine.
    if (command.is_aside && best_variable(command, for_link).empty()) continue;
    if (best_variable(command, for_link).empty() || names.size() == 20) return {};
    add_once(names, best_variable(command, for_link));
  }
  return names;
}

}  // namespace

void follow_build_script(Recipe& recipe, const BuildScript& script, bool is_all_there_is) {
  recipe.build_system = script.system;
  recipe.calls_make = script.calls_make;
  if (script.commands.empty()) return;
  const BuildCommand& first = script.commands[0];
  if (script.is_build_file) recipe.place = first.file;
  if (is_all_there_is) {
    recipe.language = first.language;
    recipe.compiler = {first.words[0]};
    const auto link = std::ranges::find_if(script.commands, [](const BuildCommand& command) {
      return command.links && !command.output.empty() && !has_word(command.words, "-shared");
    });
    if (link != script.commands.end()) recipe.executable = link->output;
  }
  recipe.compiles_in_the_link = std::ranges::any_of(
      script.commands, [](const BuildCommand& command) { return command.compiles && command.links; });
  const auto is_verbatim = [](const BuildCommand& command) {
    return !command.made_up && !contains(join(command.words), unknown_value);
  };
  if (script.system != "make" && script.system != "autotools" && std::ranges::all_of(script.commands, is_verbatim))
    recipe.commands = script.commands;
  recipe.read_makefile = script.system == "make";
  recipe.compile_variables = variables_reaching(script.commands, false);
  recipe.link_variables = variables_reaching(script.commands, true);
  for (const BuildCommand& command : script.commands) {
    for (const std::string& name : command.variables) {
      if (recipe.flag_variables.size() < 20 && contains_any(upper(name), {"FLAG", "OPT", "LIBS"}))
        add_once(recipe.flag_variables, name);
      if (command.compiles && has_word(recipe.flag_variables, name)) add_once(recipe.object_flag_variables, name);
    }
  }
}

}  // namespace fprofdoctor::project
