#include <algorithm>

#include "base/shell.hpp"
#include "project/build_script.hpp"
#include "project/build_system.hpp"
#include "project/recipe.hpp"
#include "project/shell/script.hpp"
#include "project/spelling.hpp"
#include "toolchain/flags.hpp"

namespace fprofdoctor::project {

namespace {

BuildCommands read_batch_file(const BuildFile& file) {
  if (!ends_with_any(file.name, {".bat", ".cmd"}) && lower(file.text.substr(0, 9)) != "@echo off") return std::nullopt;
  return read_script(file.text, ScriptKind::batch, file.lookup);
}

BuildCommands read_sh_file(const BuildFile& file) {
  if (!file.name.ends_with(".sh") && !file.text.starts_with("#!")) return std::nullopt;
  return read_script(file.text, ScriptKind::sh, file.lookup);
}

BuildCommands read_nothing(const BuildFile& /*file*/) { return std::nullopt; }

constexpr std::size_t most_listed = 12;

/// The user's own commands, where they are known and few enough to paste.
Strings edited_commands(const BuildEdit& edit, const Recipe& recipe) {
  Strings lines;
  if (recipe.compiles_in_the_link && !edit.link_keep.empty()) return lines;
  for (const BuildCommand& command : recipe.commands) {
    if (!command.links && !edit.recompiles()) continue;
    if (lines.size() == most_listed || command.words.size() > 1000) return {};
    Strings words = command.words;
    const Strings added =
        (command.compiles ? edit.compile_add : Strings()) + (command.links ? edit.link_add : Strings());
    const Strings removed =
        (command.compiles ? edit.compile_remove : Strings()) + (command.links ? edit.link_remove : Strings());
    // Such a flag as "-assume nounderscore" goes as a whole.
    for (const Strings& flag : toolchain::group_flags(removed))
      words = toolchain::edited_flags(std::move(words), {{toolchain::Change::Kind::remove_flag, flag}},
                                      toolchain::Step::compile);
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

Strings example_lines(const BuildEdit& edit, const Recipe& recipe) {
  const Shell shell = recipe.shell;
  if (const Strings lines = edited_commands(edit, recipe); !lines.empty()) {
    return Strings{
               shell_comment(fmt::format("In place of {}; then build again:",
                                         recipe.place.empty() ? "your commands"
                                                              : "the commands in " + shell_word(recipe.place, shell)),
                             shell)} +
           lines;
  }
  const std::string compiler = command_text(edit.result.compiler, shell);
  const auto arguments = [&](const Strings& words) { return command_text(Strings{"x"} + words, shell).substr(1); };
  Strings lines{shell_comment(fmt::format("In your own commands, {}. For example:", edit.in_words()), shell)};
  for (const Strings& command : recipe.sample_build) lines.push_back(command_text(command, shell));
  if (!recipe.sample_build.empty()) return lines;
  if (edit.recompiles()) {
    const std::string sources = recipe.source_patterns.empty() ? by_language(recipe.language, "*.f90", "*.c", "*.cpp")
                                                               : join(recipe.source_patterns);
    lines.push_back(fmt::format("{}{} -c {}", compiler, arguments(edit.result.compile_flags), sources));
  }
  lines.push_back(
      fmt::format("{} *.o{}", compiler, arguments(edit.result.link_flags + Strings{"-o", recipe.executable})));
  return lines;
}

Spelling shell_lines(const BuildEdit& edit, const Recipe& recipe) {
  if (!edit.links_own_libraries) return {example_lines(edit, recipe)};
  Spelling spelling = doctors_build_lines(edit, recipe);
  spelling.lines.insert(
      spelling.lines.begin(),
      shell_comment(fmt::format("In your own commands, {}. Or, with a build system:", edit.in_words()), recipe.shell));
  return spelling;
}

}  // namespace

std::vector<BuildSystem> shell_systems() {
  return {{"bat", read_batch_file, shell_lines, true},
          {"sh", read_sh_file, shell_lines, true},
          {"powershell", read_nothing, shell_lines, true}};
}

}  // namespace fprofdoctor::project
