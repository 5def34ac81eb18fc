#include <nlohmann/json.hpp>

#include "base/pattern.hpp"
#include "base/printable.hpp"
#include "base/shell.hpp"
#include "project/build_system.hpp"
#include "project/shell/script.hpp"

namespace fprofdoctor::project {

namespace {

/// A string, which stays, or a comment
const Pattern json_comment(R"re((?s)("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/)re");
/// A string, or the comma that the editor allows before a closing bracket
const Pattern trailing_comma(R"re(("(?:[^"\\]|\\.)*")|,(\s*[\]}]))re");
/// ${fileDirname}, which stands for a name and never for a flag
const Pattern place_variable(R"(\$\{(?:file\w+|workspace\w+|relativeFile\w*|cwd|pathSeparator|/)\})");
const Pattern other_variable(R"(\$\{[^}]*\})");

std::string with_variables_filled(const std::string& word) {
  const std::string named = place_variable.replace_all(replace_all(word, "${file}", "file.c"), ".");
  return other_variable.replace_all(named, unknown_value.data());
}

/// A word is a string, or an object with a value.
std::string word_in(const nlohmann::json& word) {
  const nlohmann::json& value = word.is_object() && word.contains("value") ? word["value"] : word;
  return value.is_string() ? with_variables_filled(value.get<std::string>()) : "";
}

BuildCommands read_tasks_file(const BuildFile& file) {
  if (file.name != "tasks.json") return std::nullopt;
  std::vector<BuildCommand> commands;
  const auto tasks = nlohmann::json::parse(
      trailing_comma.replace_all(json_comment.replace_all(file.text, "\\1"), "\\1\\2"), nullptr, false);
  if (!tasks.is_object() || !tasks.contains("tasks")) return commands;
  for (const nlohmann::json& task : tasks["tasks"]) {
    if (!task.is_object() || !task.contains("command")) continue;
    Strings words{word_in(task["command"])};
    if (!task.contains("args") || task["args"].empty()) {
      std::ranges::move(read_script(words[0], ScriptKind::recipe, no_file), std::back_inserter(commands));
      continue;
    }
    for (const nlohmann::json& argument : task["args"]) words.push_back(word_in(argument));
    add_made_up_command(commands, words, 0, no_file);
  }
  for (BuildCommand& command : commands) {
    command.line = 0;
    command.made_up = true;
  }
  return commands;
}

Spelling tasks_lines(const BuildEdit& edit, const Recipe& recipe) {
  Strings lines{printable(fmt::format("// In the \"args\" of the build task in {}, {}. Then run the task again.",
                                      recipe.place.empty() ? ".vscode/tasks.json" : recipe.place, edit.in_words()))};
  Strings added;
  for (const std::string& flag : edit.compile_add + edit.link_add)
    add_once(added, nlohmann::json(printable(flag)).dump() + ",");
  if (!added.empty()) lines.push_back(join(added));
  return {lines};
}

}  // namespace

BuildSystem vscode_system() {
  return {.name = "vscode",
          .read = read_tasks_file,
          .spell = tasks_lines,
          .manifests = {".vscode/tasks.json"},
          .manifest_rank = 7};
}

}  // namespace fprofdoctor::project
