#include "project/drive/attempt.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/language.hpp"
#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "host/stopwatch.hpp"
#include "project/drive/copy.hpp"
#include "project/drive/first_error.hpp"
#include "project/drive/outside.hpp"

namespace fprofdoctor::project {

namespace {

/// From the start of the file to the end of the line on which project(...) ends
const Pattern through_project_call(
    R"re((?ims)\A(?:.*?\n)??[ \t]*project\s*\((?:"[^"]*"|'[^']*'|#[^\n]*|\([^()]*\)|[^()"'#])*\)[^\n]*\n?)re");

/// Old programs have been made to look older than the recipe. Some Makefiles link to ../bin.
std::vector<Path> new_startable_files(const Attempt& attempt, double since) {
  std::vector<Path> files = host::files_below(attempt.folder.path());
  const auto is_private = [](const Path& part) { return is_private_folder(part.string()); };
  std::erase_if(files, [&](const Path& file) {
    const Path folder = file.parent_path().lexically_relative(attempt.copy);
    return !host::is_startable(file) || host::modified_time(file) < since || std::ranges::any_of(folder, is_private);
  });
  return files;
}

void paste_into_file(const Spelling& pasted, const Attempt& attempt, const TreeCopy& copy) {
  const Path original = host::real_path(host::folder_of(pasted.file)) / pasted.file.filename();
  const Path name = copy.place_of(original);
  std::string text = host::read_file(attempt.folder.path() / name, largest_text);
  const auto call = pasted.use == Spelling::Use::after_project_call ? through_project_call.search(text) : std::nullopt;
  text.insert(call ? (*call)[0].size() : text.size(), "\n" + copy.moved(join(pasted.lines, "\n")) + "\n");
  attempt.folder.write(name, text);
}

/// The copy stands for the folder that the lines go to.
std::string typed_script(const Spelling& pasted, const Project& project) {
  Strings lines{"set -e"};
  const bool is_configured = build_system_named(project.system).fixes_where_configured && !project.configured.empty();
  const Path inside = host::real_path(is_configured ? project.configured : project.top)
                          .lexically_relative(host::real_path(project.top));
  for (const std::string& line : pasted.lines)
    lines.push_back(line.starts_with("cd ") ? command_text({"cd", "./" + inside.string()}) : line);
  return join(lines, "\n") + "\n";
}

/// For objects that lie outside the copy, where they cannot be made to look old.
void renew_sources(const Path& copy) {
  namespace fs = std::filesystem;
  const fs::file_time_type now = fs::file_time_type::clock::now();
  for (const Path& file : host::files_below(copy)) {
    if (std::error_code ignored; source_language(file.string())) fs::last_write_time(file, now, ignored);
  }
}

/// Those that no age would have a Makefile make again are removed from the copy.
OldOutputs retire_old_outputs(const Attempt& attempt, const SourceTree& tree, const TreeCopy& copy,
                              const BuildLook& look) {
  OldOutputs old;
  for (const auto& [file, kind] : tree.entries) {
    if (kind != SourceTree::Kind::object && kind != SourceTree::Kind::program) continue;
    const bool is_removed = look.never_out_of_date.contains(copy.copy_of(file));
    if (is_removed) attempt.folder.remove(copy.place_of(file));
    if (!host::lies_in(file, tree.top) || contains(file.generic_string(), "/CMakeFiles/")) continue;
    old.exist = true;
    if (is_removed || kind == SourceTree::Kind::program)
      (is_removed ? old.with_rules : old.programs).push_back("./" + file.lexically_relative(tree.top).string());
  }
  return old;
}

/// Without the lines that write or run a tool of the doctor's.
std::string calls_among(const Strings& lines) {
  Strings calls;
  for (const std::string& line : lines) {
    calls.push_back(line);
    if (contains_any(line, {"$tools", "%tools%"})) calls.clear();
  }
  return join(calls, "\n");
}

Strings makers_on_path(const host::Environment& environment) {
  Strings names{"make", "mingw32-make", "ninja"};
  std::erase_if(names, [&](const std::string& name) { return !environment.find(name); });
  return names;
}

const char* recipe_name(Shell shell) { return shell == Shell::cmd ? "recipe.bat" : "recipe.sh"; }

host::Execution run_recipe(const Attempt& attempt, host::Command command, Shell shell,
                           const toolchain::Workspace& workspace) {
  const bool is_batch = shell == Shell::cmd;
  const std::string up = attempt.folder.path().lexically_relative(attempt.copy).string();
  command.words = is_batch ? Strings{"cmd", "/d", "/c", fmt::format(R"(call {0}\recipe.bat >{0}\build.log 2>&1)", up)}
                           : Strings{"sh", "-c", fmt::format("exec sh {0}/recipe.sh >{0}/build.log 2>&1", up)};
  command.deadline_seconds = workspace.timeout().value_or(1e9);
  const host::Stopwatch stopwatch;
  double shown_at = 0;
  command.while_waiting = [&] {
    if (stopwatch.seconds() < shown_at + 0.25) return;
    shown_at = stopwatch.seconds();
    const std::string end = host::end_of_file(attempt.log(), 2000);
    const std::vector<std::string_view> lines = split_lines(trim(end));
    workspace.announce(fmt::format("building, {:.0f} s: {}", shown_at, lines.empty() ? "" : lines.back()));
  };
  host::Execution execution = host::execute(command);
  workspace.announce("");
  workspace.log({command.words[0], (attempt.folder.path() / recipe_name(shell)).string()}, execution);
  if (execution.ending == host::Execution::Ending::not_started)
    throw InputError(
        fmt::format("this project's build needs {}, which {}", command.words[0], execution.how_it_ended()));
  return execution;
}

}  // namespace

bool is_private_folder(std::string_view name) {
  return (name.starts_with('.') && !is_one_of(name, {".libs", ".", ".."})) ||
         is_one_of(name, {"CMakeFiles", "meson-private", "node_modules", "_deps"});
}

Attempt attempt_build(const Project& project, Aim aim, const Spelling& pasted, const Path& out,
                      const toolchain::Workspace& workspace) {
  using Use = Spelling::Use;
  if (host::is_within(out, project.top)) {
    throw InputError(fmt::format("{} is inside the project {}, which must stay as it is. Choose a folder outside it",
                                 out.string(), project.top.string()));
  }
  if (contains(host::real_path(out).relative_path().string(), ":"))
    throw InputError(
        fmt::format("{} has a colon in its path, which PATH cannot hold. Choose another folder", out.string()));
  workspace.announce("copying " + project.top.string());
  const bool is_typed = pasted.use == Use::typed;
  const host::Guard guard = host::available_guard();
  const SourceTree tree = list_source_tree(project, out);
  Attempt attempt{project, aim, host::NewFolder(out, "build")};
  const TreeCopy copy(tree, project.top, attempt.folder);
  attempt.copy = copy.copy_of(tree.top);
  // A fix that is typed has to see to old objects by itself, as it must for the user.
  attempt.unreadable = copy.make(!is_typed);
  if (guard != host::Guard::none) copy.add_ways_out();
  if (pasted.use == Use::appended || pasted.use == Use::after_project_call) paste_into_file(pasted, attempt, copy);

  const BuildSystem& system = build_system_named(project.system);
  const Shell shell = is_typed || system.needs_sh ? Shell::sh : host::host_shell;
  Drive drive{.project = project, .aim = aim, .shell = shell};
  if (shell == Shell::cmd) drive.makers = makers_on_path(workspace.environment());
  host::Command command = workspace.tool_command({}, attempt.copy);
  command.environment = copy.moved(command.environment);
  command.environment.set("PWD", attempt.copy.string());
  command.environment.set("CCACHE_DISABLE", "1");

  const std::string start = is_typed ? typed_script(pasted, project) : calls_among(system.drive(drive));
  BuildLook look = look_at_build(copy.moved(start), attempt.copy, attempt.folder.path(), command.environment);
  // A new file in the output folder costs the user nothing.
  std::erase_if(look.writes_outside, [&](const Write& write) {
    return host::is_within(write.path, out) && !host::is_file(write.path) && !host::is_folder(write.path);
  });
  refuse_unguarded_writes(attempt, look, copy);
  if (!look.writes_outside.empty()) renew_sources(attempt.folder.path());
  if (!is_typed) drive.old_outputs = retire_old_outputs(attempt, tree, copy, look);
  drive.named_compilers = look.compilers;
  attempt.recipe = is_typed ? start : script_for(drive, workspace.environment());
  const std::string text = copy.moved(attempt.recipe);
  attempt.folder.write(recipe_name(shell), shell == Shell::cmd ? replace_all(text, "\n", "\r\n") : text);

  std::vector<Path> expected = copy.ways_out();
  expected.push_back(tree.top);
  for (const Write& write : look.writes_outside) expected.push_back(write.path);
  const host::Enclosure enclosure(guard, attempt.folder.path(), expected);
  command.keep_within(enclosure);
  attempt.execution = run_recipe(attempt, std::move(command), shell, workspace);
  if (!attempt.execution.succeeded()) {
    attempt.errors = first_error_in(host::end_of_file(attempt.log(), largest_text));
    refuse_if_kept_in(attempt, copy, look);
    return attempt;
  }
  attempt.outputs = new_startable_files(attempt, host::modified_time(attempt.folder.path() / recipe_name(shell)));
  take_absorbed(attempt, enclosure);
  if (guard == host::Guard::none) copy.add_ways_out();
  for (const char* name : {"PATH", "LD_LIBRARY_PATH"}) {
    const std::string value = workspace.environment().get(name);
    const auto is_found_by_it = [&](const Path& file) {
      return contains(copy.moved(value), file.parent_path().string());
    };
    if (std::ranges::any_of(attempt.outputs, is_found_by_it)) attempt.search_paths[name] = copy.moved(value);
  }
  return attempt;
}

}  // namespace fprofdoctor::project
