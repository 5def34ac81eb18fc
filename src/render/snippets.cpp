#include "render/snippets.hpp"

#include "formats/command_line.hpp"

namespace fprofdoctor {

namespace {

using Kind = Change::Kind;

std::string_view source_pattern(Language language) {
  if (language == Language::fortran) return "*.f90";
  return language == Language::cxx ? "*.cpp" : "*.c";
}

Words flag_lines(const Changes& changes, const Recipe& recipe) {
  const Setup after = with_changes(
      {.compiler = recipe.compiler, .compile_flags = recipe.compile_flags, .link_flags = recipe.link_flags}, changes);
  const auto recompiles = [](const Change& change) {
    return change.kind == Kind::use_compiler || (change.edits_flags() && change.step != Step::link);
  };
  Words lines;
  if (std::ranges::any_of(changes, recompiles))
    lines.push_back(
        fmt::format("{} -c {}", command_text(after.compiler + after.compile_flags), source_pattern(recipe.language)));
  lines.push_back(fmt::format("{} *.o {}", command_text(after.compiler),
                              command_text(after.link_flags + Words{"-o", recipe.executable})));
  return lines;
}

/// A long list of profiles reads better as a pattern.
std::string profiles_text(const Recipe& recipe) {
  const std::string& first = recipe.profiles.at(0);
  const std::string stem = first.substr(0, first.rfind('.') + 1);
  const auto is_numbered = [&](const std::string& name) {
    return name.starts_with(stem) && is_digits(name.substr(stem.size()));
  };
  if (recipe.profiles.size() > 3 && std::ranges::all_of(recipe.profiles, is_numbered))
    return shell_word(stem) + "[0-9]*";
  return command_text(recipe.profiles);
}

Words step_lines(const Change& change, const Recipe& recipe) {
  const std::string files = shell_word(recipe.executable) + " " + profiles_text(recipe);
  switch (change.kind) {
    case Kind::set_variable: return {fmt::format("export {}={}", change.words.at(0), shell_word(change.words.at(1)))};
    case Kind::path_first: return {fmt::format("export PATH={}:\"$PATH\"", shell_word(change.words.at(0)))};
    case Kind::use_gprof: return {command_text(change.words) + " " + files};
    case Kind::use_executable: return {command_text(recipe.gprof + change.words) + " " + profiles_text(recipe)};
    case Kind::repair:
      return {"fprofdoctor repair " + files + " -o fixed",
              command_text(recipe.gprof + Words{"-S", "fixed/symbols.txt", recipe.executable, "fixed/gmon.out"})};
    case Kind::show_profile: return {join(Words{"fprofdoctor profile", files} + change.words)};
    case Kind::run_command: return {command_text(change.words)};
    case Kind::paste: return change.words;
    case Kind::add_flag:
    case Kind::remove_flag:
    case Kind::use_compiler: break;
  }
  return {};
}

void spell(Fix& fix, const Recipe& recipe) {
  const auto rebuilds = [](const Change& change) { return change.edits_flags() || change.kind == Kind::use_compiler; };
  Words lines;
  if (std::ranges::any_of(fix.changes, rebuilds)) {
    Changes all = fix.earlier;
    all.insert(all.end(), fix.changes.begin(), fix.changes.end());
    lines = flag_lines(all, recipe);
  }
  for (const Change& change : fix.changes) lines = lines + step_lines(change, recipe);
  fix.snippet = join(lines, "\n");
}

}  // namespace

void spell_fixes(Report& report) {
  for (Finding& finding : report.findings) {
    for (Fix& fix : finding.fixes) spell(fix, report.recipe);
  }
  if (report.combined_fix) spell(*report.combined_fix, report.recipe);
}

}  // namespace fprofdoctor
