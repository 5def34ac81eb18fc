#include <algorithm>

#include "binary/image.hpp"
#include "binary/link_inputs.hpp"
#include "diagnose/investigation.hpp"
#include "diagnose/target.hpp"
#include "diagnose/targets/next_steps.hpp"
#include "diagnose/targets/users_run.hpp"
#include "findings/report.hpp"
#include "gprof/gmon/gmon.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::diagnose {

namespace {

Coverage coverage_of_program(const binary::Image& image, const Investigation& facts, const Report& report,
                             const NextSteps& steps) {
  if (!facts.for_gprof())
    return {"the build", "the build is sound for " + facts.setup().profiler, "no profile was examined"};
  if (facts.find<record::RunRecord>() != nullptr)
    return {"the build and a run", "the build, its run and its profile are sound"};
  if (facts.find<gprof::GmonFiles>() != nullptr) {
    Coverage coverage{"the build and its profile", "the build and its profile are sound", "the run was not watched"};
    if (std::ranges::any_of(report.findings, &Finding::wants_a_run) && !image.is_library)
      coverage.next = {steps.watch(image, "it measures the time that gprof does not see")};
    return coverage;
  }
  if (image.is_library || !image.has_code_bytes()) {
    return {image.is_library ? "a shared library" : "a debug file",
            "",
            "gprof applies only to a program",
            {NextSteps::question("Which program does it belong to? Check that one",
                                 "gprof reads a program's own code alone")}};
  }
  Coverage coverage{"the build", "the build is sound", "no profile was examined"};
  // A run would only be wasted until the errors are mended.
  if (report.verdict != Verdict::broken) coverage.next = {steps.watch(image, "most faults show only in a run")};
  const bool lacks_pg = facts.need<binary::Instrumentation>().linked == binary::Known::no;
  if (const auto step = coverage.next.empty() && lacks_pg ? steps.record_as_it_is(image) : std::nullopt)
    coverage.next = {*step};
  return coverage;
}

Coverage coverage_of_objects(const Investigation& facts, const NextSteps& steps) {
  const auto* found = facts.find<binary::LinkInputs>();
  if (found != nullptr && std::ranges::any_of(found->inputs, &binary::LinkInput::is_kernel_module)) {
    return {"a kernel module",
            "",
            "gprof cannot profile the kernel, whatever the flags",
            {steps.command({"sudo", "perf", "top"}, "perf samples the kernel and its modules")}};
  }
  return {"the files for the linker",
          "the files for the linker are sound",
          "no program or profile was examined",
          {NextSteps::question("Which program are they linked into? Check that one",
                               "the link and the run decide the rest")}};
}

class ProgramTarget final : public Target {
 public:
  [[nodiscard]] record::RunRecord run(const Investigation& facts) const override {
    return run_users_program(facts, facts.setup().built.folder);
  }

  /// Without its sources, only the way in which it is read can change.
  [[nodiscard]] TrialPlan plan_trial(const Changes& changes) const override {
    const bool only_reads = !changes.empty() && std::ranges::all_of(changes, &Change::only_reads);
    return {.in_place = only_reads, .on_probe = !only_reads, .level = Verified::data};
  }

  [[nodiscard]] Coverage coverage(const Investigation& facts, const Report& report,
                                  const NextSteps& steps) const override {
    if (const auto* image = facts.find<binary::Image>()) return coverage_of_program(*image, facts, report, steps);
    if (!facts.setup().objects.empty()) return coverage_of_objects(facts, steps);
    return {"a profile",
            "the profile is whole",
            "its program was not examined",
            {NextSteps::question("Which program wrote it? Name that file too", "a profile holds only addresses")}};
  }
};

}  // namespace

const Target& program_target() {
  static const ProgramTarget target;
  return target;
}

}  // namespace fprofdoctor::diagnose
