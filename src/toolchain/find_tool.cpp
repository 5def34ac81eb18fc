#include "toolchain/find_tool.hpp"

#include "base/shell.hpp"
#include "host/execution.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "toolchain/tool_identity.hpp"

namespace fprofdoctor::toolchain {

Tool identify_tool(const Workspace& workspace, Strings command, const Path& path) {
  Tool tool{.command = std::move(command), .path = path};
  const host::Execution& answer = workspace.ask(tool.invocation() + Strings{"--version"});
  if (!answer.was_stopped()) tool.banner = banner_of(answer.output + answer.errors);
  tool.version = version_in(tool.banner);
  const Path folder = host::real_path(path).parent_path();
  tool.installation = folder.filename() == "bin" ? folder.parent_path() : folder;
  if (host::host_shell == Shell::cmd) tool.distribution = distribution_of(tool.banner, path.string());
  return tool;
}

Strings command_from(const std::string& text, const host::Environment& environment) {
  if (!text.empty() && environment.find(text)) return {text};
  return split_command(text, host::host_shell);
}

Strings shortest_command(const Workspace& workspace, const Path& path) {
  const std::string name = host::program_name(path.filename().string());
  return {workspace.environment().find(name) == path ? name : path.string()};
}

Strings anchored(const Strings& words) {
  Strings result;
  for (const std::string& word : words) {
    std::size_t start = 0;
    if (starts_with_any(word, {"-I", "-L", "-B", "-T"})) start = 2;
    if (word.starts_with('@')) start = 1;
    if (starts_with_any(word, {"-specs=", "--specs=", "--sysroot="})) start = word.find('=') + 1;
    const Path path = word.substr(start);
    const bool is_relative_path =
        path.is_relative() && (start > 0 || !word.starts_with('-')) && (host::is_file(path) || host::is_folder(path));
    // A program's bare name is for PATH to resolve, even if a folder here has that name.
    const bool names_program = result.empty() && start == 0 && !path.has_parent_path() && !path.has_extension();
    result.push_back(is_relative_path && !names_program
                         ? word.substr(0, start) + host::absolute_path(path).string() + (word.ends_with('/') ? "/" : "")
                         : word);
  }
  return result;
}

}  // namespace fprofdoctor::toolchain
