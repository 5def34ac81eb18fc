#include "project/spelling.hpp"

#include <algorithm>

#include "base/printable.hpp"

namespace fprofdoctor::project {

namespace {

/// A long list of profiles reads better as a pattern.
std::string with_profiles_shortened(const Strings& command, const Recipe& recipe) {
  const auto list = std::ranges::search(command, recipe.profiles);
  if (recipe.shell != Shell::sh || recipe.profiles_stem.empty() || list.empty())
    return command_text(command, recipe.shell);
  const Strings rest(list.end(), command.end());
  return fmt::format("{} {}[0-9]*{}{}", command_text({command.begin(), list.begin()}), shell_word(recipe.profiles_stem),
                     rest.empty() ? "" : " ", command_text(rest));
}

/// With `prepends`, the value goes before what the variable holds.
Strings variable_lines(const std::string& name, const std::string& value, bool prepends, Shell shell) {
  // Unlike PATH, these may be unset in another shell, and an empty entry would mean the working directory.
  if (shell == Shell::sh && prepends && name != "PATH")
    return {
        fmt::format(R"(export {0}={1}"${{{0}:+{2}${0}}}")", name, shell_word(value), name == "WINEPATH" ? ";" : ":")};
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

}  // namespace

std::string BuildEdit::in_words() const {
  // The names are quoted, since zsh runs what is pasted after a comment mark.
  Strings parts;
  const auto describe = [&](std::string_view verb, const Strings& compiling, const Strings& linking) {
    if (!compiling.empty())
      parts.push_back(fmt::format("{} {} when compiling{}", verb, command_text(compiling),
                                  compiling == linking ? " and linking" : ""));
    if (!linking.empty() && linking != compiling)
      parts.push_back(fmt::format("{} {} when linking", verb, command_text(linking)));
  };
  if (!compiler.empty()) parts.push_back("use " + command_text(compiler));
  if (links_own_libraries) parts.emplace_back("link your own libraries' objects into the program");
  describe("add", compile_add, link_add);
  describe("drop", compile_remove, link_remove);
  return join(parts, "; ");
}

Spelling doctors_build_lines(const BuildEdit& edit, const Recipe& recipe) {
  const Path top = recipe.project ? recipe.project->top : ".";
  const std::string out = (top / ".." / "for-gprof").lexically_normal().string();
  Strings flags;
  for (const std::string& flag : edit.compile_add + edit.link_add) {
    if (flag != "-g" && flag != "-pg") add_once(flags, flag);
  }
  Strings command{"fprofdoctor", "build", file_argument(top.string()), "-o", file_argument(out)};
  if (!flags.empty()) command.push_back("--flags=" + command_text(flags, recipe.shell));
  return {{shell_comment(fmt::format("{} a copy, with the libraries linked in, and prints how:",
                                     recipe.project ? "This builds" : "In the project's top folder, this builds"),
                         recipe.shell),
           command_text(command, recipe.shell)},
          Spelling::Use::doctors_build,
          {},
          flags};
}

Strings change_folder(const Path& folder, const Recipe& recipe) {
  if (folder.empty() || folder.lexically_normal() == ".") return {};
  return {command_text({"cd", file_argument(folder.string())}, recipe.shell)};
}

std::string shell_comment(std::string_view text, Shell shell) {
  // cmd expands a percent sign even in a remark.
  return shell == Shell::cmd ? "rem " + replace_all(printable(text), "%", "%%") : "# " + printable(text);
}

std::vector<Strings> reading_commands(const toolchain::Change& change, const Recipe& recipe) {
  using Kind = toolchain::Change::Kind;
  const Strings files = Strings{recipe.executable} + recipe.profiles;
  // With no calls, gprof refuses to print a call graph.
  const Strings options = recipe.has_calls ? Strings{} : Strings{"-p"};
  const std::string& folder = recipe.repair_folder;
  if (change.kind == Kind::use_gprof) return {change.words + options + files};
  if (change.kind == Kind::use_executable)
    return {recipe.gprof + options + Strings{file_argument(change.words.at(0))} + recipe.profiles};
  if (change.kind == Kind::show_profile) return {Strings{"fprofdoctor", "profile"} + files + change.words};
  if (change.kind != Kind::repair) return {};
  const Strings checker =
      recipe.gprof_was_named
          ? Strings{"--gprof", recipe.gprof.size() == 1 ? recipe.gprof[0] : command_text(recipe.gprof, recipe.shell)}
          : Strings{};
  return {Strings{"fprofdoctor", "repair"} + files + Strings{"-o", folder} + checker,
          recipe.gprof + options + Strings{"-S", folder + "/symbols.txt", recipe.executable, folder + "/gmon.out"}};
}

Strings command_lines(const toolchain::Change& change, const Recipe& recipe) {
  using Kind = toolchain::Change::Kind;
  const Shell shell = recipe.shell;
  // The old value is the user's own, and a report may be shared.
  if (change.kind == Kind::set_variable)
    return variable_lines(change.words.at(0), change.words.back(), change.words.size() > 2, shell);
  if (change.kind == Kind::path_first) return variable_lines("PATH", change.words.at(0), true, shell);
  if (change.kind == Kind::run_command) return {command_text(change.words, shell)};
  if (change.kind == Kind::paste) return change.words;
  Strings lines;
  const Path program = Path(recipe.executable).has_parent_path() ? recipe.executable : "./" + recipe.executable;
  for (std::size_t i = 1; change.kind == Kind::use_profiler && i < change.words.size(); ++i)
    lines.push_back(replace_all(change.words[i], "./app", shell_word(program.string(), shell)));
  for (const Strings& command : reading_commands(change, recipe))
    lines.push_back(with_profiles_shortened(command, recipe));
  return lines;
}

}  // namespace fprofdoctor::project
