#include "project/snippet.hpp"

#include <algorithm>

#include "base/shell.hpp"
#include "project/build_system.hpp"
#include "project/spelling.hpp"

namespace fprofdoctor::project {

namespace {

BuildEdit edit_of(const toolchain::Changes& changes, const Recipe& recipe) {
  using Kind = toolchain::Change::Kind;
  BuildEdit edit{toolchain::flags_changed(changes, Kind::add_flag, toolchain::Step::compile),
                 toolchain::flags_changed(changes, Kind::remove_flag, toolchain::Step::compile),
                 toolchain::flags_changed(changes, Kind::add_flag, toolchain::Step::link),
                 toolchain::flags_changed(changes, Kind::remove_flag, toolchain::Step::link)};
  for (const toolchain::Change& change : changes) {
    if (change.kind == Kind::use_compiler) edit.compiler = change.words;
    if (change.kind == Kind::link_own_libraries) {
      edit.links_own_libraries = true;
      edit.archives_will_do = !change.words.empty();
    }
  }
  if (has_word(edit.compile_remove, "-pg") && !has_word(edit.link_remove, "-pg")) edit.link_keep = {"-pg"};
  edit.result = {.compiler = edit.compiler.empty() ? recipe.compiler : edit.compiler,
                 .compile_flags = toolchain::edited_flags(recipe.compile_flags, changes, toolchain::Step::compile),
                 .link_flags = toolchain::edited_flags(recipe.link_flags, changes, toolchain::Step::link)};
  return edit;
}

bool sets_environment(const toolchain::Change& change) {
  return change.kind == toolchain::Change::Kind::set_variable || change.kind == toolchain::Change::Kind::path_first;
}

/// The doctor's own build is gone, so the user must make theirs before there is anything to read.
Strings lines_before_reading(const Recipe& recipe, bool is_built) {
  Strings lines;
  if (recipe.sample_build.empty()) return lines;
  for (const Strings& command : is_built ? std::vector<Strings>() : recipe.sample_build)
    lines.push_back(command_text(command, recipe.shell));
  return lines + Strings{command_text(recipe.sample_run, recipe.shell)};
}

}  // namespace

bool is_spelled_for_build_files(const toolchain::Changes& changes, const Recipe& recipe) {
  return std::ranges::any_of(changes, &toolchain::Change::rebuilds) &&
         (!build_system_named(recipe.build_system).is_shell || !recipe.commands.empty());
}

Spelling build_lines_of(const toolchain::Changes& changes, const Recipe& recipe, toolchain::Changes earlier) {
  if (std::ranges::none_of(changes, &toolchain::Change::rebuilds)) return {};
  earlier.insert(earlier.end(), changes.begin(), changes.end());
  return build_system_named(recipe.build_system).spell(edit_of(earlier, recipe), recipe);
}

std::string snippet_of(const toolchain::Changes& changes, const Recipe& recipe, const toolchain::Changes& earlier) {
  Strings lines;
  for (const toolchain::Change& change : changes) {
    if (sets_environment(change)) lines += command_lines(change, recipe);
  }
  const bool builds = std::ranges::any_of(changes, &toolchain::Change::rebuilds);
  lines += build_lines_of(changes, recipe, earlier).lines;
  const auto reads = [&](const toolchain::Change& change) { return !reading_commands(change, recipe).empty(); };
  if (std::ranges::any_of(changes, reads)) lines += lines_before_reading(recipe, builds);
  for (const toolchain::Change& change : changes) {
    if (!sets_environment(change)) lines += command_lines(change, recipe);
  }
  return join(lines, "\n");
}

}  // namespace fprofdoctor::project
