#include "binary/code.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "checks/shared/pg_failure.hpp"
#include "toolchain/tool.hpp"

namespace fprofdoctor::checks::pg_ignored {

namespace {

Fix times_only_fix() { return {"Ask gprof for the times alone", {run_command({"gprof", "-p", "app", "gmon.out"})}}; }

Outcome judge(const Facts& facts) {
  const auto& compiler = facts.need<toolchain::Compiler>();
  const auto& found = facts.need<binary::Instrumentation>();
  if (pg_failure(facts) != PgFailure::ignored)
    return found.compiled == binary::Known::yes ? passed("-pg adds its calls")
                                                : skipped("something else keeps -pg from working");

  Finding finding{.summary = fmt::format("{} accepts -pg and does nothing with it", compiler.name()),
                  .evidence = {"The probe was compiled with -pg, and none of its routines counts its calls."},
                  .fixes = ways_around_gprof(facts)};
  if (found.linked == binary::Known::no) {
    finding.evidence.emplace_back("The link added nothing either, so no gmon.out is written.");
  } else {
    finding.evidence.emplace_back(
        "The link does add the timer, so times are right. gprof's call graph stops with \"missing call-graph data\".");
    finding.fixes.insert(finding.fixes.begin() + std::ssize(recording_fixes(facts)), times_only_fix());
  }
  return finding;
}

Finding from_text(const Facts& facts) {
  Finding finding{.summary = "ifx accepts -pg and counts no calls", .fixes = recording_fixes(facts)};
  finding.fixes.insert(finding.fixes.end(), {times_only_fix(), other_profiler_fix(facts)});
  return finding;
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::pg_ignored
