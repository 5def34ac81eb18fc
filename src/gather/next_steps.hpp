#pragma once

#include <optional>

#include "gather/investigation.hpp"
#include "model/image.hpp"
#include "model/report.hpp"

namespace fprofdoctor {

/// Spells the commands and questions that would settle what a report leaves open.
class NextSteps {
 public:
  NextSteps(const Investigation& facts, const Words& invocation, const Recipe& recipe)
      : facts_(facts), invocation_(invocation), recipe_(recipe) {}

  [[nodiscard]] const std::string& program_name() const { return recipe_.executable; }
  [[nodiscard]] NextStep command(const Words& words, std::string why) const;
  static NextStep question(std::string text, std::string why);
  /// The user's own call, with more options, and with a runner if the program needs one.
  [[nodiscard]] NextStep run_again(const Image& image, Words options, const std::string& why) const;
  /// A watched run of the user's program.
  [[nodiscard]] NextStep watch(const Image& image, const std::string& why) const;

 private:
  [[nodiscard]] NextStep again_with(const Words& options, std::string why) const;
  [[nodiscard]] std::optional<Words> way_to_start(const Image& image) const;

  const Investigation& facts_;
  const Words& invocation_;
  const Recipe& recipe_;
};

}  // namespace fprofdoctor
