#include "gather/builder.hpp"
#include "gather/nearby.hpp"
#include "gather/target.hpp"
#include "gather/tools.hpp"
#include "host/files.hpp"
#include "model/profiler.hpp"

namespace fprofdoctor {

namespace {

Run run_probe_once(const Investigation& facts, const Image& image, bool longer) {
  Run run{.directory = facts.new_folder("run")};
  // The probe looks for this file: a runner need not pass on arguments or variables.
  if (longer) write_scratch_file(run.directory / "longer", "");
  Command command = facts.tool_command(anchored(facts.setup().runner) + Words{image.path.string()}, run.directory);
  // A runner may have much to set up on its first start.
  if (!facts.setup().runner.empty()) command.deadline_seconds = facts.setup().timeout.value_or(180);
  command.environment.unset("GMON_OUT_PREFIX");
  run.execution = facts.run(command);
  // The runtime says nothing when it cannot write all of gmon.out.
  require_room(run.directory);
  if (is_file(run.directory / "gmon.out")) run.profiles.push_back(run.directory / "gmon.out");
  return run;
}

/// A busy machine can starve the timer for a moment; a broken one does so every time.
bool was_starved(const Run& run) {
  return !run.profiles.empty() && read_profile(run.profiles[0]).samples() < probe_fewest_samples;
}

Run run_probe(const Investigation& facts, const Image& image) {
  facts.announce("running the probe");
  Run run = run_probe_once(facts, image, false);
  for (int retries = 2; retries > 0 && was_starved(run); --retries) run = run_probe_once(facts, image, true);
  return run;
}

class ProbeTarget final : public Target {
 public:
  [[nodiscard]] bool can_be_built() const override { return true; }

  [[nodiscard]] Build build(const Investigation& facts) const override {
    facts.announce("building the probe");
    return build_probe(facts, facts.setup().compile_flags, facts.setup().link_flags);
  }

  [[nodiscard]] Run run(const Investigation& facts) const override { return run_probe(facts, facts.need<Image>()); }
  [[nodiscard]] std::optional<KnownAnswer> known_answer() const override { return KnownAnswer(); }
  [[nodiscard]] TrialPlan plan_trial(const Changes& /*changes*/) const override {
    return {.in_place = true, .level = Verified::probe};
  }

  [[nodiscard]] Coverage coverage(const Investigation& facts, const Report& /*report*/,
                                  const NextSteps& steps) const override {
    const auto* trial = facts.find<ProfilerTrial>();
    if (trial != nullptr && trial->result == ProfilerTrial::Result::present) {
      return {
          "the compiler",
          "",
          trial->name + " was not run",
          {NextSteps::question(fmt::format("Which program does {} show wrongly? Check that file, with --profiler {}",
                                           trial->name, trial->name),
                               "its lines and names can be examined without the profiler")}};
    }
    if (trial != nullptr || facts.find<Run>() != nullptr)
      return {"the toolchain", "the toolchain profiles a test program", "no program of yours was examined"};
    Coverage coverage{"the compiler", "", "the probe was never run"};
    if (const auto* image = facts.find<Image>())
      coverage.next = {steps.run_again(*image, {}, "only a run shows that a profile is written, and is right")};
    return coverage;
  }
};

}  // namespace

const Target& probe_target() {
  static const ProbeTarget target;
  return target;
}

}  // namespace fprofdoctor
