#include "toolchain/workspace.hpp"

#include "base/shell.hpp"
#include "host/platform.hpp"

namespace fprofdoctor::toolchain {

Path Workspace::new_folder(std::string_view purpose) const {
  return (scratch_ ? *scratch_ : scratch_.emplace()).make_folder(purpose);
}

host::Command Workspace::tool_command(Strings words, Path directory) const {
  host::Command command{std::move(words), std::move(directory), environment_};
  command.deadline_seconds = timeout_.value_or(command.deadline_seconds);
  command.environment.set("LC_ALL", "C");
  command.environment.unset("LANGUAGE");
  // Its folders stay where they are when the tool starts in another.
  Strings folders;
  for (const Path& folder : environment_.path()) folders.push_back(folder.string());
  command.environment.set("PATH", join(folders, std::string(1, host::path_separator)));
  return command;
}

void Workspace::log(const Strings& words, const host::Execution& execution) const {
  std::string line = command_text(words, host::host_shell);
  if (!execution.succeeded()) line += "  # " + execution.how_it_ended();
  context_.commands.push_back(scratch_ ? replace_all(line, scratch_->path().string(), "SCRATCH") : line);
}

host::Execution Workspace::run(const host::Command& command) const {
  host::Execution execution = host::execute(command);
  log(command.words, execution);
  // Tools are given a folder only when it is a scratch folder.
  if (!execution.succeeded() && !command.directory.empty())
    host::require_room(command.directory, execution.all_output());
  return execution;
}

const host::Execution& Workspace::ask(const Strings& words) const {
  const Strings key = words + Strings{environment_.get("PATH")};
  if (!context_.answers.contains(key)) {
    host::Command command = tool_command(words);
    command.deadline_seconds = timeout_.value_or(15);
    command.output_cap = std::size_t{256} << 10U;
    context_.answers[key] = run(command);
  }
  return context_.answers[key];
}

}  // namespace fprofdoctor::toolchain
