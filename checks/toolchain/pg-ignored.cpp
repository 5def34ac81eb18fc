#include "binary/code.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "checks/shared/pg_failure.hpp"
#include "toolchain/tool.hpp"

namespace fprofdoctor::checks::pg_ignored {

namespace {

Fix times_only_fix(const Facts& facts) {
  return {"Ask gprof for the times alone", {run_command({"gprof", "-p", program_file(facts), "gmon.out"})}};
}

Outcome judge(const Facts& facts) {
  const auto [failure, source] = pg_failure(facts);
  const PgSteps steps = pg_steps(facts);
  if (failure != PgFailure::ignored)
    return steps.compiled.value == Known::yes ? passed_unless_text(facts, "-pg adds its calls")
                                              : skipped("nothing shows that -pg is ignored");
  Finding finding{.summary = fmt::format("{} accepts -pg and does nothing with it", platform_of(facts).compiler.value),
                  .fixes = ways_around_gprof(facts)};
  if (steps.linked.value == Known::no) {
    finding.evidence.emplace_back("The link added nothing either, so no gmon.out is written.");
  } else {
    finding.evidence.emplace_back(
        "The link does add the timer, so times are right. gprof's call graph stops with \"missing call-graph data\".");
    finding.fixes.insert(finding.fixes.begin() + std::ssize(recording_fixes(facts)), times_only_fix(facts));
  }
  return shown_by(source, finding);
}

}  // namespace

Rule rule() {
  return {
      .judge = judge,
      .triage = {.explains = {{Symptom::no_calls, rare},
                              {Symptom::no_file, rare},
                              {Symptom::empty_report, rare},
                              {Symptom::routines_missing, if_shown}},
                 .cause = "This compiler accepts -pg and does nothing with it",
                 .test = {"nm {app} | {grep} mcount", "If it prints nothing although each command had -pg, this is it"},
                 .fix_for = [](const Facts& facts) { return other_profiler_fix(facts); },
                 .needs = {Trait::has_other_compiler, Trait::works_elsewhere}}};
}

}  // namespace fprofdoctor::checks::pg_ignored
