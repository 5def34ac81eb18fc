#include "render/snippets.hpp"

#include <algorithm>

#include "render/snippets/spelling.hpp"

namespace fprofdoctor {

namespace {

using Speller = Words (*)(const BuildEdit&, const Recipe&);

const std::vector<std::pair<std::string, Speller>> spellers{
    {"sh", shell_lines},    {"bat", shell_lines}, {"powershell", shell_lines}, {"make", make_lines},
    {"cmake", cmake_lines}, {"fpm", fpm_lines},   {"meson", meson_lines}};

BuildEdit edit_of(const Fix& fix, const Recipe& recipe) {
  using enum Change::Kind;
  Changes all = fix.earlier;
  all.insert(all.end(), fix.changes.begin(), fix.changes.end());
  BuildEdit edit{flags_changed(all, add_flag, Step::compile), flags_changed(all, remove_flag, Step::compile),
                 flags_changed(all, add_flag, Step::link), flags_changed(all, remove_flag, Step::link),
                 with_changes({}, all).compiler};
  edit.result = with_changes(
      {.compiler = recipe.compiler, .compile_flags = recipe.compile_flags, .link_flags = recipe.link_flags}, all);
  return edit;
}

bool rebuilds(const Change& change) { return change.edits_flags() || change.kind == Change::Kind::use_compiler; }

bool sets_environment(const Change& change) {
  return change.kind == Change::Kind::set_variable || change.kind == Change::Kind::path_first;
}

/// The doctor's own build is gone, so the user must make theirs before there is anything to read.
Words lines_before_reading(const Recipe& recipe, bool is_built) {
  Words lines;
  if (recipe.sample_build.empty()) return lines;
  for (const Words& command : is_built ? std::vector<Words>() : recipe.sample_build)
    lines.push_back(command_text(command, recipe.shell));
  return lines + Words{command_text(recipe.sample_run, recipe.shell)};
}

}  // namespace

std::string BuildEdit::in_words() const {
  // The names are quoted, since zsh runs what is pasted after a comment mark.
  Words parts;
  const auto describe = [&](std::string_view verb, const Words& compiling, const Words& linking) {
    if (!compiling.empty())
      parts.push_back(fmt::format("{} {} when compiling{}", verb, command_text(compiling),
                                  compiling == linking ? " and linking" : ""));
    if (!linking.empty() && linking != compiling)
      parts.push_back(fmt::format("{} {} when linking", verb, command_text(linking)));
  };
  if (!compiler.empty()) parts.push_back("use " + command_text(compiler));
  describe("add", compile_add, link_add);
  describe("drop", compile_remove, link_remove);
  return join(parts, "; ");
}

Words build_system_names() {
  Words names;
  for (const auto& [name, speller] : spellers) names.push_back(name);
  return names;
}

bool is_spelled_for_build_files(const Fix& fix, const Recipe& recipe) {
  return std::ranges::any_of(fix.changes, rebuilds) &&
         (!is_one_of(recipe.build_system, {"sh", "bat", "powershell"}) || !recipe.commands.empty());
}

std::string snippet_of(const Fix& fix, const Recipe& recipe) {
  Words lines;
  for (const Change& change : fix.changes) {
    if (sets_environment(change)) lines += command_lines(change, recipe);
  }
  const bool builds = std::ranges::any_of(fix.changes, rebuilds);
  if (builds) {
    lines += std::ranges::find(spellers, recipe.build_system, &std::pair<std::string, Speller>::first)
                 ->second(edit_of(fix, recipe), recipe);
  }
  const auto reads = [&](const Change& change) { return !reading_commands(change, recipe).empty(); };
  if (std::ranges::any_of(fix.changes, reads)) lines += lines_before_reading(recipe, builds);
  for (const Change& change : fix.changes) {
    if (!sets_environment(change)) lines += command_lines(change, recipe);
  }
  return join(lines, "\n");
}

}  // namespace fprofdoctor
