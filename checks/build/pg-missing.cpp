#include "binary/code.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::pg_missing {

namespace {

Fix flag_fix(const Facts& facts) {
  return {"Add -pg both when compiling and when linking, and rebuild everything", with_pg(facts, Step::both)};
}

Outcome judge(const Facts& facts) {
  const PgSteps steps = pg_steps(facts);
  if (steps.compiled.value == Known::yes || steps.linked.value == Known::yes) return passed("the build has -pg");
  for (const Observed<Known>& step : {steps.compiled, steps.linked}) {
    if (step.value == Known::unknown) return undecided(step.source, "not both steps of the build are shown");
  }
  if (sign_of(facts, Trait::is_kernel_module)) return skipped("the kernel's build chooses a module's flags");

  Finding finding{.summary = fmt::format("{} was built without -pg, so it writes no gmon.out", program_title(facts)),
                  .fixes = {flag_fix(facts)},
                  .reproduction = Changes{remove_flag("-pg")}};
  if (facts.find<binary::Image>() != nullptr)
    finding.evidence = {"With -flto, -pg at the compile step alone leaves no trace either."};
  return shown_by(steps.compiled.source + steps.linked.source, finding);
}

}  // namespace

Rule rule() {
  return {
      .judge = judge,
      .causes = {id::pg_ignored, id::flag_conflict, id::profiling_runtime_missing},
      .triage = {
          .explains = {{Symptom::no_file, sometimes}, {Symptom::vague, rare}},
          .cause =
              "The program that you run was built without -pg; a build can ignore the flag, or keep its old objects",
          .test = {"nm {app} | {grep} mcount", "If it prints nothing, this is it"},
          .fix_for = flag_fix,
          .favoured_by = {Trait::never_names_pg}}};
}

}  // namespace fprofdoctor::checks::pg_missing
