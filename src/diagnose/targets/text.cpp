#include "diagnose/investigation.hpp"
#include "diagnose/target.hpp"
#include "diagnose/targets/next_steps.hpp"
#include "findings/report.hpp"
#include "posts/pasted.hpp"
#include "project/build_script.hpp"

namespace fprofdoctor::diagnose {

namespace {

class TextTarget final : public Target {
 public:
  [[nodiscard]] bool is_here() const override { return false; }
  [[nodiscard]] TrialPlan plan_trial(const Changes& /*changes*/) const override { return {}; }

  [[nodiscard]] Coverage coverage(const Investigation& facts, const Report& report,
                                  const NextSteps& steps) const override {
    const bool complains = facts.need<posts::Pasted>().complains;
    const bool is_build_file = facts.need<project::BuildScript>().is_build_file;
    Coverage coverage{is_build_file ? "a build file" : "text",
                      is_build_file ? "the build file shows no fault" : "the text shows no fault",
                      "no program or profile was examined"};
    const bool lacks_pg = std::ranges::find(report.findings, id::pg_missing, &Finding::id) != report.findings.end();
    if (complains || lacks_pg) coverage.if_sound.clear();
    coverage.next = {steps.command({"fprofdoctor", "check", steps.program_name(), "--run"},
                                   "a watched run of the built program shows what text cannot")};
    if (complains && facts.need<project::BuildScript>().commands.empty())
      coverage.next.push_back(
          NextSteps::question("What are the exact compile and link commands?", "many causes show in the flags"));
    return coverage;
  }
};

}  // namespace

const Target& text_target() {
  static const TextTarget target;
  return target;
}

}  // namespace fprofdoctor::diagnose
