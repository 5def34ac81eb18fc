#include "engine/recipe.hpp"

#include "analysis/naming.hpp"
#include "formats/tool_identity.hpp"
#include "host/platform.hpp"

namespace fprofdoctor {

namespace {

std::string default_compiler(Language language, const Binary& binary, const System& system) {
  const char* c_or_cxx = language == Language::cxx ? "g++" : "gcc";
  const bool cross = binary.format == Format::pe && system.kind != System::Kind::windows;
  const char* prefix = binary.pointer_size == 8 ? "x86_64-w64-mingw32-" : "i686-w64-mingw32-";
  return std::string(cross ? prefix : "") + (language == Language::fortran ? "gfortran" : c_or_cxx);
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
  const auto* binary = facts.find<Binary>();
  Recipe recipe{.compiler = {"gfortran"},
                .compile_flags = setup.compile_flags,
                .link_flags = setup.link_flags,
                .gprof = {"gprof"},
                .executable = setup.executable.string()};
  if (const auto* compiler = facts.find<Compiler>()) {
    recipe.language = compiler->language;
    recipe.compiler = compiler->command;
    recipe.executable = targets_windows(compiler->target) ? "app.exe" : "app";
  } else if (binary != nullptr) {
    recipe.language = language_of_program(*binary);
    recipe.compiler = setup.compiler.empty() ? Words{default_compiler(recipe.language, *binary, facts.need<System>())}
                                             : setup.compiler;
    const auto* optimisation = facts.find<Optimisation>();
    if (optimisation != nullptr && optimisation->entries[0].level != "-O0")
      recipe.compile_flags.push_back(optimisation->entries[0].level);
  }
  if (recipe.executable.empty()) recipe.executable = "app";
  if (const auto* gprof = facts.find<GprofChoice>()) recipe.gprof = gprof->command;
  for (const Path& profile : setup.profiles) recipe.profiles.push_back(profile.string());
  if (recipe.profiles.empty()) recipe.profiles = {"gmon.out"};
  choose_spelling(recipe, facts, build_system);
  return recipe;
}

}  // namespace fprofdoctor
