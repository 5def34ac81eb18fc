#include "diagnose/recipe.hpp"

#include <set>
#include <utility>

#include "base/shell.hpp"
#include "base/triple.hpp"
#include "binary/code.hpp"
#include "binary/image.hpp"
#include "binary/library_routines.hpp"
#include "binary/naming.hpp"
#include "diagnose/target.hpp"
#include "diagnose/targets/builds.hpp"
#include "facts/optimisation.hpp"
#include "facts/tools.hpp"
#include "gprof/gmon/gmon.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "host/system.hpp"
#include "posts/pasted.hpp"
#include "project/build_script.hpp"
#include "record/run_record.hpp"
#include "toolchain/tool.hpp"

namespace fprofdoctor::diagnose {

namespace {

std::string default_compiler(const binary::Naming& naming, const binary::Image& image, const host::System& system) {
  const Language language = naming.language;
  if (binary::uses_mpi(image) && image.format != binary::Format::pe) {
    return by_language(language, "mpif90", "mpicc", "mpicxx");
  }
  if (naming.family == Family::intel) return "ifx";
  if (naming.family == Family::flang) return "flang";
  if (naming.family == Family::nvidia) return "nvfortran";
  if (image.format == binary::Format::macho && language != Language::fortran)
    return language == Language::cxx ? "clang++" : "clang";
  const bool cross = image.format == binary::Format::pe && system.kind != host::System::Kind::windows;
  const char* prefix = image.pointer_size == 8 ? "x86_64-w64-mingw32-" : "i686-w64-mingw32-";
  return std::string(cross ? prefix : "") + by_language(language, "gfortran", "gcc", "g++");
}

const char* openmp_flag(Family family) {
  if (family == Family::intel) return "-qopenmp";
  return family == Family::nvidia ? "-mp" : "-fopenmp";
}

/// Empty unless STEM[0-9]* stands for just these files.
std::string common_stem(const Strings& files) {
  const std::string stem = files[0].substr(0, files[0].rfind('.') + 1);
  const auto is_numbered = [&](std::string_view name, std::string_view start) {
    return name.starts_with(start) && is_digits(name.substr(start.size(), 1));
  };
  const std::string start = Path(stem).filename().string();
  const auto matches = std::ranges::count_if(host::names_in(host::folder_of(stem)),
                                             [&](const std::string& name) { return is_numbered(name, start); });
  const std::set<std::string> distinct(files.begin(), files.end());
  const bool all_match = std::ranges::all_of(files, [&](const std::string& file) { return is_numbered(file, stem); });
  return all_match && distinct.size() == files.size() && std::cmp_equal(matches, files.size()) ? stem : "";
}

void name_profiles(project::Recipe& recipe, const Investigation& facts) {
  const auto* run = facts.find<record::RunRecord>();
  for (const Path& profile : run != nullptr ? run->written : facts.setup().profiles)
    recipe.profiles.push_back(file_argument(profile.string()));
  if (recipe.profiles.empty()) recipe.profiles = {"gmon.out"};
  if (recipe.profiles.size() > 3) recipe.profiles_stem = common_stem(recipe.profiles);
  if (const auto* profiles = facts.find<gprof::GmonFiles>()) recipe.has_calls = profiles->arcs() > 0;
}

void choose_spelling(project::Recipe& recipe, const Investigation& facts, const std::string& build_system) {
  // MSYS2's shell sets this for the Windows programs that it starts.
  const bool in_cmd = host::host_shell == Shell::cmd && !facts.environment().has("MSYSTEM");
  if (recipe.build_system.empty()) recipe.build_system = in_cmd ? "bat" : "sh";
  if (!build_system.empty()) recipe.build_system = build_system;
  recipe.shell = recipe.build_system == "bat" || (in_cmd && recipe.build_system != "sh") ? Shell::cmd : Shell::sh;
  if (recipe.build_system == "powershell") recipe.shell = Shell::powershell;
}

}  // namespace

project::Recipe recipe_of(const Investigation& facts, const std::string& build_system) {
  const Setup& setup = facts.setup();
  const auto* image = facts.find<binary::Image>();
  project::Recipe recipe{.compiler = {"gfortran"},
                         .compile_flags = setup.compile_flags,
                         .link_flags = setup.link_flags,
                         .gprof = {"gprof"},
                         .executable = setup.executable.string()};
  if (const auto* compiler = facts.find<toolchain::Compiler>()) {
    recipe.language = compiler->language;
    recipe.compiler = compiler->command;
    recipe.executable = targets_windows(compiler->target) ? "app.exe" : "app";
    if (!setup.sources.empty()) recipe.sample_build = sample_commands(facts, setup);
    recipe.sample_run = setup.runner + Strings{(Path(".") / recipe.executable).string()} + setup.arguments;
  } else if (image != nullptr) {
    recipe.language = binary::language_of_program(*image);
    recipe.compiler = setup.compiler.empty()
                          ? Strings{default_compiler(facts.need<binary::Naming>(), *image, facts.need<host::System>())}
                          : setup.compiler;
    const auto* optimisation = facts.find<Optimisation>();
    if (optimisation != nullptr && optimisation->entries[0].level != "-O0")
      recipe.compile_flags.push_back(optimisation->entries[0].level);
    // Without it, the example would not link.
    if (binary::uses_openmp(*image)) {
      add_once(recipe.compile_flags, openmp_flag(facts.need<binary::Naming>().family));
      add_once(recipe.link_flags, openmp_flag(facts.need<binary::Naming>().family));
    }
  }
  if (const auto* script = facts.find<project::BuildScript>()) {
    project::follow_build_script(recipe, *script, image == nullptr);
    if (script->system.empty() && facts.need<posts::Pasted>().windows && !facts.target().is_here())
      recipe.build_system = "bat";
  }
  if (recipe.executable.empty()) recipe.executable = recipe.build_system == "bat" ? "app.exe" : "app";
  if (const auto* gprof = facts.find<GprofChoice>()) recipe.gprof = gprof->command;
  recipe.gprof_was_named = !setup.gprof.empty();
  name_profiles(recipe, facts);
  for (int number = 2; host::is_file(recipe.repair_folder) || host::is_folder(recipe.repair_folder); ++number)
    recipe.repair_folder = fmt::format("fixed-{}", number);
  choose_spelling(recipe, facts, build_system);
  return recipe;
}

}  // namespace fprofdoctor::diagnose
