#pragma once

#include <functional>
#include <map>
#include <optional>

#include "host/environment.hpp"
#include "host/execution.hpp"
#include "host/process.hpp"
#include "host/scratch.hpp"

namespace fprofdoctor::toolchain {

/// What all the Workspaces of one command share.
struct Context {
  host::Environment environment = host::Environment::current();
  std::function<void(std::string_view step)> show_step = [](std::string_view /*step*/) {};
  /// For what must stay on the screen.
  std::function<void(std::string_view news)> tell = [](std::string_view /*news*/) {};
  Strings commands;  ///< Every command run so far, with how it ended.
  std::map<Strings, host::Execution> answers;
};

/// Where tools are run: an environment, a deadline, a scratch folder, and a log.
class Workspace {
 public:
  Workspace(Context& context, host::Environment environment, std::optional<double> timeout)
      : context_(context), environment_(std::move(environment)), timeout_(timeout) {}

  /// The user's, with a fix's changes.
  [[nodiscard]] const host::Environment& environment() const { return environment_; }
  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] std::optional<double> timeout() const { return timeout_; }
  [[nodiscard]] Path new_folder(std::string_view purpose) const;
  void announce(std::string_view step) const { context_.show_step(step); }

  /// A command for a tool, with the C locale and its deadline.
  [[nodiscard]] host::Command tool_command(Strings words, Path directory = {}) const;
  host::Execution run(const host::Command& command) const;
  void log(const Strings& words, const host::Execution& execution) const;
  /// Runs a quick question such as --version, once for all Workspaces.
  const host::Execution& ask(const Strings& words) const;

 private:
  Context& context_;
  host::Environment environment_;
  std::optional<double> timeout_;
  mutable std::optional<host::ScratchFolder> scratch_;
};

}  // namespace fprofdoctor::toolchain
