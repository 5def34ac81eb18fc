#include <algorithm>

#include "base/pattern.hpp"
#include "base/printable.hpp"
#include "base/shell.hpp"
#include "project/build_system.hpp"

namespace fprofdoctor::project {

namespace {

/// A comment, or <Add option="-pg" /> as its slash, name and attributes
const Pattern xml_tag(R"re((?s)<!--.*?-->|<(/?)(\w+)((?:"[^"]*"|[^>"])*)>)re");
const Pattern option_attribute(R"re(\boption="([^"]*)")re");
const Pattern file_attribute(R"re(\bfilename="([^"]*)")re");

/// Of the whole project, or of one target.
struct Options {
  Strings compile;
  Strings link;
  std::size_t line = 0;
};

BuildCommands read_codeblocks_file(const BuildFile& file) {
  if (!contains(file.text.substr(0, 400), "<CodeBlocks_project_file")) return std::nullopt;
  Options shared;
  std::vector<Options> targets;
  Language language = Language::c;
  bool in_target = false;
  std::string section;
  std::size_t line = 1;
  std::string_view rest = file.text;
  while (const auto tag = xml_tag.search(rest)) {
    const auto [whole, slash, name, attributes, unused, also_unused] = *tag;
    const auto length = static_cast<std::size_t>(whole.data() - rest.data()) + whole.size();
    line += static_cast<std::size_t>(std::ranges::count(rest.substr(0, length), '\n'));
    rest.remove_prefix(length);
    if (name == "Target") in_target = slash.empty();
    if (name == "Target" && in_target) targets.push_back({.line = line});
    if (name == "Compiler" || name == "Linker") section = slash.empty() && !attributes.ends_with('/') ? name : "";
    if (const auto found = source_language(file_attribute.capture(attributes));
        found && language != Language::fortran && *found != Language::c)
      language = *found;
    Options& options = in_target ? targets.back() : shared;
    if (name == "Add" && !section.empty())
      (section == "Linker" ? options.link : options.compile) +=
          split_command(replace_all(option_attribute.capture(attributes), "&quot;", "\""));
  }
  if (targets.empty()) targets.emplace_back();
  // The target for profiling is the one that matters here.
  const auto profiled = std::ranges::find_if(
      targets, [](const Options& target) { return has_word(target.compile + target.link, "-pg"); });
  const Options& target = profiled != targets.end() ? *profiled : targets[0];
  const Strings driver{by_language(language, "gfortran", "gcc", "g++")};
  std::vector<BuildCommand> commands;
  add_made_up_command(commands, driver + Strings{"-c"} + shared.compile + target.compile, target.line, no_file);
  add_made_up_command(commands, driver + Strings{std::string(some_objects)} + shared.link + target.link, target.line,
                      no_file);
  return commands;
}

Spelling codeblocks_lines(const BuildEdit& edit, const Recipe& recipe) {
  return {{printable(fmt::format("# For {}, open Project > Build options, and {}.",
                                 recipe.place.empty() ? "the project" : recipe.place, edit.in_words())),
           "# Compiler settings > Other compiler options is for compiling, and Linker settings > Other linker options "
           "for linking.",
           "# Then choose Build > Rebuild."}};
}

}  // namespace

BuildSystem codeblocks_system() {
  return {.name = "codeblocks", .read = read_codeblocks_file, .spell = codeblocks_lines};
}

}  // namespace fprofdoctor::project
