#include <set>
#include <utility>

#include "engine/recipe.hpp"

#include "analysis/naming.hpp"
#include "formats/build_files.hpp"
#include "formats/library_routines.hpp"
#include "formats/tool_identity.hpp"
#include "gather/builder.hpp"
#include "gather/target.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "model/clues.hpp"
#include "model/gmon.hpp"
#include "model/probe.hpp"

namespace fprofdoctor {

namespace {

std::string default_compiler(const Naming& naming, const Image& image, const System& system) {
  const Language language = naming.language;
  if (uses_mpi(image) && image.format != Format::pe) {
    return by_language(language, "mpif90", "mpicc", "mpicxx");
  }
  if (naming.family == Family::intel) return "ifx";
  if (naming.family == Family::flang) return "flang";
  if (naming.family == Family::nvidia) return "nvfortran";
  if (image.format == Format::macho && language != Language::fortran)
    return language == Language::cxx ? "clang++" : "clang";
  const bool cross = image.format == Format::pe && system.kind != System::Kind::windows;
  const char* prefix = image.pointer_size == 8 ? "x86_64-w64-mingw32-" : "i686-w64-mingw32-";
  return std::string(cross ? prefix : "") + by_language(language, "gfortran", "gcc", "g++");
}

const char* openmp_flag(Family family) {
  if (family == Family::intel) return "-qopenmp";
  return family == Family::nvidia ? "-mp" : "-fopenmp";
}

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
Words variables_reaching(const std::vector<BuildCommand>& commands, bool for_link) {
  Words names;
  for (const BuildCommand& command : commands) {
    if (!(for_link ? command.links : command.compiles)) continue;
    if (best_variable(command, for_link).empty() || names.size() == 20) return {};
    add_once(names, best_variable(command, for_link));
  }
  return names;
}

void follow_build_script(Recipe& recipe, const BuildScript& script, const Investigation& facts) {
  recipe.build_system = script.system;
  if (script.system.empty() && facts.need<Pasted>().windows && !facts.target().is_here()) recipe.build_system = "bat";
  if (script.commands.empty()) return;
  const BuildCommand& first = script.commands[0];
  if (script.is_build_file) recipe.place = first.file;
  if (facts.find<Image>() == nullptr) {
    recipe.language = first.language;
    recipe.compiler = {first.words[0]};
    const auto link = std::ranges::find_if(
        script.commands, [](const BuildCommand& command) { return command.links && !command.output.empty(); });
    if (link != script.commands.end()) recipe.executable = link->output;
  }
  const auto is_verbatim = [](const BuildCommand& command) {
    return !command.made_up && !contains(join(command.words), unknown_value);
  };
  if (script.system != "make" && std::ranges::all_of(script.commands, is_verbatim)) recipe.commands = script.commands;
  recipe.read_makefile = script.system == "make";
  recipe.compile_variables = variables_reaching(script.commands, false);
  recipe.link_variables = variables_reaching(script.commands, true);
  for (const BuildCommand& command : script.commands) {
    for (const std::string& name : command.variables) {
      if (recipe.flag_variables.size() < 20 && contains_any(upper(name), {"FLAG", "OPT", "LIBS"}))
        add_once(recipe.flag_variables, name);
    }
  }
}

/// Empty unless STEM[0-9]* stands for just these files.
std::string common_stem(const Words& files) {
  const std::string stem = files[0].substr(0, files[0].rfind('.') + 1);
  const auto is_numbered = [&](std::string_view name, std::string_view start) {
    return name.starts_with(start) && is_digits(name.substr(start.size(), 1));
  };
  const std::string start = Path(stem).filename().string();
  const auto matches = std::ranges::count_if(names_in(folder_of(stem)),
                                             [&](const std::string& name) { return is_numbered(name, start); });
  const std::set<std::string> distinct(files.begin(), files.end());
  const bool all_match = std::ranges::all_of(files, [&](const std::string& file) { return is_numbered(file, stem); });
  return all_match && distinct.size() == files.size() && std::cmp_equal(matches, files.size()) ? stem : "";
}

void name_profiles(Recipe& recipe, const Investigation& facts) {
  const auto* run = facts.find<Run>();
  for (const Path& profile : run != nullptr ? run->written : facts.setup().profiles)
    recipe.profiles.push_back(file_argument(profile.string()));
  if (recipe.profiles.empty()) recipe.profiles = {"gmon.out"};
  if (recipe.profiles.size() > 3) recipe.profiles_stem = common_stem(recipe.profiles);
  if (const auto* profiles = facts.find<Profiles>()) recipe.has_calls = profiles->arcs() > 0;
}

void choose_spelling(Recipe& recipe, const Investigation& facts, const std::string& build_system) {
  // MSYS2's shell sets this for the Windows programs that it starts.
  const bool in_cmd = host_shell == Shell::cmd && !facts.environment().has("MSYSTEM");
  if (recipe.build_system.empty()) recipe.build_system = in_cmd ? "bat" : "sh";
  if (!build_system.empty()) recipe.build_system = build_system;
  recipe.shell = recipe.build_system == "bat" || (in_cmd && recipe.build_system != "sh") ? Shell::cmd : Shell::sh;
  if (recipe.build_system == "powershell") recipe.shell = Shell::powershell;
}

}  // namespace

Recipe recipe_of(const Investigation& facts, const std::string& build_system) {
  const Setup& setup = facts.setup();
  const auto* image = facts.find<Image>();
  Recipe recipe{.compiler = {"gfortran"},
                .compile_flags = setup.compile_flags,
                .link_flags = setup.link_flags,
                .gprof = {"gprof"},
                .executable = setup.executable.string()};
  if (const auto* compiler = facts.find<Compiler>()) {
    recipe.language = compiler->language;
    recipe.compiler = compiler->command;
    recipe.executable = targets_windows(compiler->target) ? "app.exe" : "app";
    if (!setup.sources.empty()) recipe.sample_build = sample_commands(facts, setup);
    recipe.sample_run = setup.runner + Words{(Path(".") / recipe.executable).string()} + setup.arguments;
  } else if (image != nullptr) {
    recipe.language = language_of_program(*image);
    recipe.compiler = setup.compiler.empty()
                          ? Words{default_compiler(facts.need<Naming>(), *image, facts.need<System>())}
                          : setup.compiler;
    const auto* optimisation = facts.find<Optimisation>();
    if (optimisation != nullptr && optimisation->entries[0].level != "-O0")
      recipe.compile_flags.push_back(optimisation->entries[0].level);
    // Without it, the example would not link.
    if (uses_openmp(*image)) {
      add_once(recipe.compile_flags, openmp_flag(facts.need<Naming>().family));
      add_once(recipe.link_flags, openmp_flag(facts.need<Naming>().family));
    }
  }
  if (const auto* script = facts.find<BuildScript>()) follow_build_script(recipe, *script, facts);
  if (recipe.executable.empty()) recipe.executable = recipe.build_system == "bat" ? "app.exe" : "app";
  if (const auto* gprof = facts.find<GprofChoice>()) recipe.gprof = gprof->command;
  recipe.gprof_was_named = !setup.gprof.empty();
  name_profiles(recipe, facts);
  for (int number = 2; is_file(recipe.repair_folder) || is_folder(recipe.repair_folder); ++number)
    recipe.repair_folder = fmt::format("fixed-{}", number);
  choose_spelling(recipe, facts, build_system);
  return recipe;
}

}  // namespace fprofdoctor
