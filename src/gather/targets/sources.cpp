#include "gather/builder.hpp"
#include "gather/target.hpp"
#include "gather/users_run.hpp"

namespace fprofdoctor {

namespace {

class SourcesTarget final : public Target {
 public:
  [[nodiscard]] bool can_be_built() const override { return true; }

  [[nodiscard]] Build build(const Investigation& facts) const override { return build_sample(facts); }
  [[nodiscard]] Run run(const Investigation& facts) const override {
    return run_users_program(facts, facts.new_folder("run"));
  }
  [[nodiscard]] TrialPlan plan_trial(const Changes& /*changes*/) const override {
    return {.in_place = true, .on_probe = true, .level = Verified::build};
  }

  [[nodiscard]] Coverage coverage(const Investigation& facts, const Report& /*report*/,
                                  const NextSteps& steps) const override {
    if (facts.find<Run>() != nullptr)
      return {"a build of your sources, and its run", "a build of your sources gives a sound profile"};
    Coverage coverage{"a build of your sources", "your sources build for profiling", "they were not run"};
    if (const auto* image = facts.find<Image>(); image != nullptr && facts.for_gprof())
      coverage.next = {
          steps.run_again(*image, facts.setup().run ? Words{} : Words{"--run"}, "most faults show only in a run")};
    return coverage;
  }
};

}  // namespace

const Target& sources_target() {
  static const SourcesTarget target;
  return target;
}

}  // namespace fprofdoctor
