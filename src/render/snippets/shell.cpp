#include <algorithm>

#include "formats/flags.hpp"
#include "render/snippets/spelling.hpp"
#include "support/printable.hpp"

namespace fprofdoctor {

namespace {

constexpr std::size_t most_listed = 12;

/// A long list of profiles reads better as a pattern.
std::string profiles_text(const Recipe& recipe) {
  const std::string& first = recipe.profiles.at(0);
  const std::string stem = first.substr(0, first.rfind('.') + 1);
  const auto is_numbered = [&](const std::string& name) {
    return name.starts_with(stem) && is_digits(name.substr(stem.size()));
  };
  if (recipe.shell == Shell::sh && recipe.profiles.size() > 3 && std::ranges::all_of(recipe.profiles, is_numbered))
    return shell_word(stem) + "[0-9]*";
  Words words;
  for (const std::string& profile : recipe.profiles) words.push_back(shell_word(profile, recipe.shell));
  return join(words);
}

/// With `prepends`, the value goes before what the variable holds.
Words variable_lines(const std::string& name, const std::string& value, bool prepends, Shell shell) {
  if (shell == Shell::sh)
    return {fmt::format("export {}={}{}", name, shell_word(value), prepends ? ":\"$" + name + "\"" : "")};
  // Always in quotes: a bare word would be run.
  const std::string literal = shell_word(value + (prepends ? ";" : " "), Shell::powershell);
  const std::string powershell = fmt::format(
      "$env:{} = {}", name, prepends ? literal + " + $env:" + name : literal.substr(0, literal.size() - 2) + "'");
  if (shell == Shell::powershell) return {powershell};
  const std::string text = replace_all(replace_all(printable(value), "%", "%%"), "\"", "");
  return {fmt::format("set \"{}={}{}\"", name, text, prepends ? ";%" + name + "%" : ""),
          shell_comment("In PowerShell: " + powershell, shell)};
}

/// The user's own commands, where they are known and few enough to paste.
Words edited_commands(const BuildEdit& edit, const Recipe& recipe) {
  Words lines;
  for (const BuildCommand& command : recipe.commands) {
    if (!command.links && !edit.recompiles()) continue;
    if (lines.size() == most_listed || command.words.size() > 1000) return {};
    Words words = command.words;
    const Words added = (command.compiles ? edit.compile_add : Words()) + (command.links ? edit.link_add : Words());
    const Words removed =
        (command.compiles ? edit.compile_remove : Words()) + (command.links ? edit.link_remove : Words());
    // Such a flag as "-assume nounderscore" goes as a whole.
    for (const Words& flag : group_flags(removed))
      words = with_changes({.compile_flags = words}, {{Change::Kind::remove_flag, flag}}).compile_flags;
    for (const std::string& flag : added) add_once(words, flag);
    if (!edit.compiler.empty()) words[0] = edit.compiler[0];
    std::string line;
    for (const std::string& word : words) {
      const bool is_pattern = word.starts_with('*') && shell_word(word.substr(1)) == word.substr(1);
      line += line.empty() ? command_text({word}, recipe.shell)
                           : " " + (is_pattern ? word : shell_word(word, recipe.shell));
    }
    lines.push_back(line);
  }
  return lines;
}

}  // namespace

std::string shell_comment(std::string_view text, Shell shell) {
  // cmd expands a percent sign even in a remark.
  return shell == Shell::cmd ? "rem " + replace_all(printable(text), "%", "%%") : "# " + printable(text);
}

Words shell_lines(const BuildEdit& edit, const Recipe& recipe) {
  const Shell shell = recipe.shell;
  if (const Words lines = edited_commands(edit, recipe); !lines.empty()) {
    return Words{shell_comment(fmt::format("In place of {}; then build again:",
                                           recipe.place.empty() ? "your commands"
                                                                : "the commands in " + shell_word(recipe.place, shell)),
                               shell)} +
           lines;
  }
  const std::string compiler = command_text(edit.result.compiler, shell);
  const auto arguments = [&](const Words& words) { return command_text(Words{"x"} + words, shell).substr(1); };
  Words lines{shell_comment(fmt::format("In your own commands, {}. For example:", edit.in_words()), shell)};
  // A sample build leaves no objects behind.
  const bool names_sources = !recipe.sources.empty() && recipe.sources.size() <= most_listed;
  if (edit.recompiles() || names_sources) {
    lines.push_back(fmt::format(
        "{}{} -c{}", compiler, arguments(edit.result.compile_flags),
        names_sources ? arguments(recipe.sources) : by_language(recipe.language, " *.f90", " *.c", " *.cpp")));
  }
  lines.push_back(
      fmt::format("{} *.o{}", compiler, arguments(edit.result.link_flags + Words{"-o", recipe.executable})));
  return lines;
}

Words command_lines(const Change& change, const Recipe& recipe) {
  using enum Change::Kind;
  const Shell shell = recipe.shell;
  const std::string files = shell_word(recipe.executable, shell) + " " + profiles_text(recipe);
  switch (change.kind) {
    case set_variable: return variable_lines(change.words.at(0), change.words.at(1), false, shell);
    case path_first: return variable_lines("PATH", change.words.at(0), true, shell);
    case use_gprof: return {command_text(change.words, shell) + " " + files};
    case use_executable:
      return {command_text(recipe.gprof + Words{file_argument(change.words.at(0))}, shell) + " " +
              profiles_text(recipe)};
    case repair:
      return {
          "fprofdoctor repair " + files + " -o fixed",
          command_text(recipe.gprof + Words{"-S", "fixed/symbols.txt", recipe.executable, "fixed/gmon.out"}, shell)};
    case show_profile: return {join(Words{"fprofdoctor profile", files} + change.words)};
    case run_command: return {command_text(change.words, shell)};
    case use_profiler:
    case paste: return {change.words.begin() + (change.kind == use_profiler ? 1 : 0), change.words.end()};
    case add_flag:
    case remove_flag:
    case use_compiler: break;
  }
  return {};
}

}  // namespace fprofdoctor
