#include "binary/image.hpp"
#include "diagnose/investigation.hpp"
#include "diagnose/target.hpp"
#include "diagnose/targets/builds.hpp"
#include "diagnose/targets/next_steps.hpp"
#include "diagnose/targets/users_run.hpp"
#include "findings/report.hpp"
#include "record/run_record.hpp"
#include "toolchain/build.hpp"

namespace fprofdoctor::diagnose {

namespace {

class SourcesTarget final : public Target {
 public:
  [[nodiscard]] bool can_be_built() const override { return true; }

  [[nodiscard]] toolchain::Build build(const Investigation& facts) const override { return build_sample(facts); }
  [[nodiscard]] record::RunRecord run(const Investigation& facts) const override {
    return run_users_program(facts, facts.need<binary::Image>().path.parent_path());
  }
  [[nodiscard]] TrialPlan plan_trial(const Changes& /*changes*/) const override {
    return {.in_place = true, .on_probe = true, .level = Verified::build};
  }

  [[nodiscard]] Coverage coverage(const Investigation& facts, const Report& /*report*/,
                                  const NextSteps& steps) const override {
    if (facts.find<record::RunRecord>() != nullptr)
      return {"a build of your sources, and its run", "a build of your sources gives a sound profile"};
    Coverage coverage{"a build of your sources", "your sources build for profiling", "they were not run"};
    if (const auto* image = facts.find<binary::Image>(); image != nullptr && facts.for_gprof())
      coverage.next = {
          steps.run_again(*image, facts.setup().run ? Strings{} : Strings{"--run"}, "most faults show only in a run")};
    return coverage;
  }
};

}  // namespace

const Target& sources_target() {
  static const SourcesTarget target;
  return target;
}

}  // namespace fprofdoctor::diagnose
