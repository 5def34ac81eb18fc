#pragma once

#include <optional>

#include "diagnose/investigation.hpp"
#include "diagnose/targets/next_steps.hpp"
#include "findings/report.hpp"
#include "record/run_record.hpp"
#include "toolchain/build.hpp"
#include "toolchain/probe.hpp"

namespace fprofdoctor::diagnose {

/// Where the changes of a fix can be tried.
struct TrialPlan {
  bool in_place = false;
  /// Failing that, on the probe, once it has been given the same fault.
  bool on_probe = false;
  Verified level = Verified::untested;  ///< What a success in place counts as.
};

/// What a verdict can speak of.
struct Coverage {
  std::string examined;
  std::string if_sound;  ///< Empty if too little was seen to call it healthy.
  std::string left_out;
  std::vector<NextStep> next;
  bool is_reply = false;
};

/// What is examined. It is built with the Setup's changes and run, or throws MissingFact to say why not. Each kind has
/// a file in targets/, and nothing else asks which kind it is.
class Target {
 public:
  Target() = default;
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  virtual ~Target() = default;

  /// Text speaks of a machine that the doctor cannot look at.
  [[nodiscard]] virtual bool is_here() const { return true; }
  /// With one compiler, and the Setup's flags.
  [[nodiscard]] virtual bool can_be_built() const { return false; }
  /// Its program is one that the doctor has made, and will be gone.
  [[nodiscard]] virtual bool makes_program() const { return can_be_built(); }
  [[nodiscard]] virtual Path program(const Investigation& facts) const {
    if (!can_be_built() && facts.setup().executable.empty()) not_applicable("no executable was given");
    if (!can_be_built()) return facts.setup().executable;
    const std::optional<Path>& built = facts.need<toolchain::Build>().executable;
    if (!built) not_applicable("nothing was built");
    return *built;
  }
  [[nodiscard]] virtual toolchain::Build build(const Investigation& /*facts*/) const {
    not_applicable("nothing is to be built");
  }
  [[nodiscard]] virtual record::RunRecord run(const Investigation& /*facts*/) const {
    not_applicable("there is nothing to run");
  }
  [[nodiscard]] virtual std::optional<toolchain::KnownAnswer> known_answer() const { return std::nullopt; }
  [[nodiscard]] virtual TrialPlan plan_trial(const Changes& changes) const = 0;
  [[nodiscard]] virtual Coverage coverage(const Investigation& facts, const Report& report,
                                          const NextSteps& steps) const = 0;
};

const Target& probe_target();
const Target& sources_target();
const Target& project_target();
const Target& program_target();
const Target& text_target();
const Target& recording_target();

/// It follows from the inputs.
inline const Target& target_of(const Setup& setup) {
  if (setup.recorded.profile) return recording_target();
  if (setup.project.is_built) return project_target();
  if (!setup.sources.empty()) return sources_target();
  if (!setup.executable.empty() || !setup.profiles.empty() || !setup.objects.empty()) return program_target();
  return setup.texts.empty() ? probe_target() : text_target();
}

}  // namespace fprofdoctor::diagnose
