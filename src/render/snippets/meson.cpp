#include "render/snippets/spelling.hpp"
#include "support/printable.hpp"

namespace fprofdoctor {

namespace {

/// One C file makes Meson link with the C driver, so every language must be named.
std::string meson_call(std::string_view function, const Words& flags) {
  std::string arguments;
  for (const std::string& flag : flags)
    arguments += "'" + replace_all(replace_all(printable(flag), "\\", "\\\\"), "'", "\\'") + "', ";
  return fmt::format("{}({}language: ['fortran', 'c', 'cpp'])", function, arguments);
}

}  // namespace

Words meson_lines(const BuildEdit& edit, const Recipe& recipe) {
  if (!edit.compiler.empty()) {
    return Words{shell_comment("A build folder keeps its compiler, so make a new one:", recipe.shell)} +
           command_lines(set_variable(by_language(recipe.language, "FC", "CC", "CXX"), join(edit.compiler)), recipe) +
           Words{"meson setup build-profile"};
  }
  Words lines{"# In the top meson.build, straight after project(). Then build as usual."};
  Words added = edit.compile_add;
  // Meson has no way to take a flag back, so it is overridden where that can be done.
  for (const std::string& flag : edit.compile_remove) {
    if (flag.starts_with("-f"))
      added.push_back(flag.starts_with("-fno-") ? "-f" + flag.substr(5) : "-fno-" + flag.substr(2));
  }
  const Words& removed = edit.compile_remove.empty() ? edit.link_remove : edit.compile_remove;
  if (!removed.empty())
    lines.push_back(printable(fmt::format(
        "# Delete {} from meson.build, and from the options that \"meson configure\" lists.", join(removed))));
  if (!added.empty()) lines.push_back(meson_call("add_project_arguments", added));
  if (!edit.link_add.empty()) lines.push_back(meson_call("add_project_link_arguments", edit.link_add));
  return lines;
}

}  // namespace fprofdoctor
