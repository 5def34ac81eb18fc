#include <algorithm>

#include <pugixml.hpp>

#include "base/printable.hpp"
#include "base/shell.hpp"
#include "project/build_system.hpp"

namespace fprofdoctor::project {

namespace {

/// Of the whole project, or of one target.
struct Options {
  Strings compile;
  Strings link;
  std::size_t line = 0;
};

Options options_of(const pugi::xml_node& node) {
  const auto added_in = [&](const char* section) {
    Strings flags;
    for (const pugi::xml_node& added : node.child(section).children("Add"))
      flags += split_command(added.attribute("option").value());
    return flags;
  };
  return {added_in("Compiler"), added_in("Linker")};
}

BuildCommands read_codeblocks_file(const BuildFile& file) {
  if (!contains(file.text.substr(0, 400), "<CodeBlocks_project_file")) return std::nullopt;
  // Of a file that is cut short, the part before the cut is still read.
  pugi::xml_document document;
  document.load_buffer(file.text.data(), file.text.size(), pugi::parse_default, pugi::encoding_utf8);
  const pugi::xml_node project = document.child("CodeBlocks_project_file").child("Project");
  const Options shared = options_of(project);
  std::vector<Options> targets;
  std::size_t line = 1;
  std::size_t counted_to = 0;
  for (const pugi::xml_node& target : project.child("Build").children("Target")) {
    const auto offset = static_cast<std::size_t>(target.offset_debug());
    line += static_cast<std::size_t>(std::ranges::count(file.text.substr(counted_to, offset - counted_to), '\n'));
    counted_to = offset;
    targets.emplace_back(options_of(target)).line = line;
  }
  Language language = Language::c;
  for (const pugi::xml_node& unit : project.children("Unit")) {
    const std::optional<Language> found = source_language(unit.attribute("filename").value());
    if (found && language != Language::fortran && *found != Language::c) language = *found;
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
