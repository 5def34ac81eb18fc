#include "gather/tools.hpp"

#include "formats/command_line.hpp"
#include "formats/tool_identity.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"

namespace fprofdoctor {

Tool identify_tool(const Investigation& facts, Words command, const Path& path) {
  Tool tool{.command = std::move(command), .path = path};
  const Execution& answer = facts.ask(tool.invocation() + Words{"--version"});
  if (!answer.was_stopped()) tool.banner = banner_of(answer.output + answer.errors);
  tool.version = version_in(tool.banner);
  const Path folder = real_path(path).parent_path();
  tool.installation = folder.filename() == "bin" ? folder.parent_path() : folder;
  if (facts.need<System>().kind == System::Kind::windows)
    tool.distribution = distribution_of(tool.banner, path.string());
  return tool;
}

Words command_from(const std::string& text, const Environment& environment) {
  if (!text.empty() && environment.find(text)) return {text};
  return split_command(text, host_shell);
}

Words shortest_command(const Investigation& facts, const Path& path) {
  const std::string name = program_name(path.filename().string());
  return {facts.environment().find(name) == path ? name : path.string()};
}

Words anchored(const Words& words) {
  Words result;
  for (const std::string& word : words) {
    std::size_t start = 0;
    if (starts_with_any(word, {"-I", "-L", "-B", "-T"})) start = 2;
    if (word.starts_with('@')) start = 1;
    if (starts_with_any(word, {"-specs=", "--specs=", "--sysroot="})) start = word.find('=') + 1;
    const Path path = word.substr(start);
    const bool is_relative_path =
        path.is_relative() && (start > 0 || !word.starts_with('-')) && (is_file(path) || is_folder(path));
    // A program's bare name is for PATH to resolve, even if a folder here has that name.
    const bool names_program = result.empty() && start == 0 && !path.has_parent_path() && !path.has_extension();
    result.push_back(is_relative_path && !names_program
                         ? word.substr(0, start) + absolute_path(path).string() + (word.ends_with('/') ? "/" : "")
                         : word);
  }
  return result;
}

}  // namespace fprofdoctor
