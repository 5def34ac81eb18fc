#pragma once

#include <exception>
#include <functional>
#include <unordered_map>

#include "host/process.hpp"
#include "host/scratch.hpp"

#include "model/facts.hpp"

namespace fprofdoctor {

class Target;

/// What all the Investigations of one command share.
struct Workbench {
  Environment environment = Environment::current();
  std::function<void(std::string_view step)> show_step = [](std::string_view /*step*/) {};
  /// For what must stay on the screen.
  std::function<void(std::string_view news)> tell = [](std::string_view /*news*/) {};
  unsigned runs_of_program = 0;
  Words commands;  ///< Every command run so far, with how it ended.
  std::map<Words, Execution> answers;
};

/// The facts of one Setup, each found on first use. gatherers.hpp says how.
class Investigation final : public Facts {
 public:
  Investigation(Setup setup, Workbench& workbench);

  [[nodiscard]] const Setup& setup() const override { return setup_; }
  [[nodiscard]] const Target& target() const;
  /// The user's, with the Setup's changes.
  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] Workbench& workbench() const { return workbench_; }
  [[nodiscard]] Path new_folder(std::string_view purpose) const;
  void announce(std::string_view step) const { workbench_.show_step(step); }

  /// A command for a tool, with the C locale and the Setup's deadline.
  [[nodiscard]] Command tool_command(Words words, Path directory = {}) const;
  Execution run(const Command& command) const;
  void log(const Words& words, const Execution& execution) const;
  /// Runs a quick question such as --version, once for all Setups.
  const Execution& ask(const Words& words) const;

 private:
  struct Slot {
    std::shared_ptr<const void> value;
    std::exception_ptr failure;
    bool is_missing = false;  ///< The failure is a MissingFact.
  };

  [[nodiscard]] const void* lookup(std::type_index fact, bool required) const override;

  Setup setup_;
  Workbench& workbench_;
  Environment environment_;
  mutable std::optional<ScratchFolder> scratch_;
  mutable std::unordered_map<std::type_index, Slot> slots_;
};

}  // namespace fprofdoctor
