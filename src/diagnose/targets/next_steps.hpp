#pragma once

#include <optional>

#include "binary/image.hpp"
#include "diagnose/investigation.hpp"
#include "findings/report.hpp"
#include "project/recipe.hpp"

namespace fprofdoctor::diagnose {

/// It was made no earlier than the profiles, and lies beside them or in the working directory.
std::optional<Path> newer_recording(const Setup& setup);

/// Spells the commands and questions that would settle what a report leaves open.
class NextSteps {
 public:
  NextSteps(const Investigation& facts, const Strings& invocation, const project::Recipe& recipe)
      : facts_(facts), invocation_(invocation), recipe_(recipe) {}

  [[nodiscard]] const std::string& program_name() const { return recipe_.executable; }
  [[nodiscard]] NextStep command(const Strings& words, std::string why) const;
  static NextStep question(std::string text, std::string why);
  /// The user's own call, with more options, and with a runner if the program needs one.
  [[nodiscard]] NextStep run_again(const binary::Image& image, Strings options, const std::string& why) const;
  /// A watched run of the user's program.
  [[nodiscard]] NextStep watch(const binary::Image& image, const std::string& why) const;

  /// The recording that this run has saved, or one that is newer than the gmon.out at hand.
  [[nodiscard]] std::optional<NextStep> show_recording() const;
  /// For a program that writes no profile.
  [[nodiscard]] std::optional<NextStep> record_as_it_is(const binary::Image& image) const;
  /// For a project whose build is not yet right.
  [[nodiscard]] std::optional<NextStep> build_and_profile() const;

 private:
  [[nodiscard]] NextStep again_with(const Strings& options, std::string why) const;
  [[nodiscard]] std::optional<Strings> way_to_start(const binary::Image& image) const;

  const Investigation& facts_;
  const Strings& invocation_;
  const project::Recipe& recipe_;
};

}  // namespace fprofdoctor::diagnose
