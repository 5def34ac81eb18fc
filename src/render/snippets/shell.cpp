#include <algorithm>

#include "formats/flags.hpp"
#include "render/snippets.hpp"
#include "render/snippets/spelling.hpp"
#include "support/printable.hpp"

namespace fprofdoctor {

namespace {

constexpr std::size_t most_listed = 12;

/// A long list of profiles reads better as a pattern.
std::string with_profiles_shortened(const Words& command, const Recipe& recipe) {
  const auto list = std::ranges::search(command, recipe.profiles);
  if (recipe.shell != Shell::sh || recipe.profiles_stem.empty() || list.empty())
    return command_text(command, recipe.shell);
  const Words rest(list.end(), command.end());
  return fmt::format("{} {}[0-9]*{}{}", command_text({command.begin(), list.begin()}), shell_word(recipe.profiles_stem),
                     rest.empty() ? "" : " ", command_text(rest));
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
  for (const Words& command : recipe.sample_build) lines.push_back(command_text(command, shell));
  if (!recipe.sample_build.empty()) return lines;
  if (edit.recompiles()) {
    lines.push_back(fmt::format("{}{} -c{}", compiler, arguments(edit.result.compile_flags),
                                by_language(recipe.language, " *.f90", " *.c", " *.cpp")));
  }
  lines.push_back(
      fmt::format("{} *.o{}", compiler, arguments(edit.result.link_flags + Words{"-o", recipe.executable})));
  return lines;
}

std::vector<Words> reading_commands(const Change& change, const Recipe& recipe) {
  using enum Change::Kind;
  const Words files = Words{recipe.executable} + recipe.profiles;
  // With no calls, gprof refuses to print a call graph.
  const Words options = recipe.has_calls ? Words{} : Words{"-p"};
  const std::string& folder = recipe.repair_folder;
  if (change.kind == use_gprof) return {change.words + options + files};
  if (change.kind == use_executable)
    return {recipe.gprof + options + Words{file_argument(change.words.at(0))} + recipe.profiles};
  if (change.kind == show_profile) return {Words{"fprofdoctor", "profile"} + files + change.words};
  if (change.kind != repair) return {};
  const Words checker =
      recipe.gprof_was_named
          ? Words{"--gprof", recipe.gprof.size() == 1 ? recipe.gprof[0] : command_text(recipe.gprof, recipe.shell)}
          : Words{};
  return {Words{"fprofdoctor", "repair"} + files + Words{"-o", folder} + checker,
          recipe.gprof + options + Words{"-S", folder + "/symbols.txt", recipe.executable, folder + "/gmon.out"}};
}

Words command_lines(const Change& change, const Recipe& recipe) {
  using enum Change::Kind;
  const Shell shell = recipe.shell;
  if (change.kind == set_variable) return variable_lines(change.words.at(0), change.words.at(1), false, shell);
  if (change.kind == path_first) return variable_lines("PATH", change.words.at(0), true, shell);
  if (change.kind == run_command) return {command_text(change.words, shell)};
  if (change.kind == paste) return change.words;
  Words lines;
  const Path program = Path(recipe.executable).has_parent_path() ? recipe.executable : "./" + recipe.executable;
  for (std::size_t i = 1; change.kind == use_profiler && i < change.words.size(); ++i)
    lines.push_back(replace_all(change.words[i], "./app", shell_word(program.string(), shell)));
  for (const Words& command : reading_commands(change, recipe))
    lines.push_back(with_profiles_shortened(command, recipe));
  return lines;
}

}  // namespace fprofdoctor
