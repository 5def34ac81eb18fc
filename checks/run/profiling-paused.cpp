#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/gmon.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::profiling_paused {

namespace {

Outcome judge(const Facts& facts) {
  const Sign pauses = sign_of(facts, Trait::pauses_profiling);
  if (!pauses || facts.find<binary::Image>() != nullptr) need_profiled_program(facts);
  if (!pauses) return passed("the program does not call moncontrol");
  const auto* profiles = facts.find<gprof::GmonFiles>();
  const auto* run = facts.find<record::RunRecord>();
  const bool traced = run != nullptr && run->trace.saw_events();
  Finding finding{.severity = Severity::note,
                  .confidence = traced ? Confidence::proven : Confidence::possible,
                  .summary = "The program can pause the profiling, so the profile may cover only a part of the run",
                  .evidence = pauses->evidence +
                              Strings{"Between moncontrol(0) and moncontrol(1), no time and no call is counted."},
                  .fixes = {{"To profile the whole run, take the calls of moncontrol(0) out"}}};
  if (traced) {
    double cpu = 0;
    double covered = 0;
    for (const record::Trace::Process& process : run->trace.processes) {
      cpu += process.ending.cpu_seconds();
      covered += 0.01 * static_cast<double>(process.ticks);
    }
    if (covered > 0.9 * cpu - 0.05) return passed("the profiling was on for the whole run");
    finding.summary =
        fmt::format("The program pauses the profiling, which covers {} of its CPU time", percent(covered, cpu));
    finding.evidence +=
        Strings{fmt::format("The timer ran for {:.2f} s of {:.2f} s. What it sampled then is right.", covered, cpu)} +
        saved_run(facts);
  }
  // A run that is merely short still has calls.
  if (profiles != nullptr && profiles->first_damaged() == nullptr && profiles->samples() == 0 &&
      (traced || profiles->arcs() <= 1)) {
    finding.severity = Severity::error;
    finding.confidence = traced ? Confidence::proven : Confidence::likely;
    finding.summary = "The program turns the profiling off, and nothing was sampled";
    finding.fixes.insert(finding.fixes.begin(), {"Call moncontrol(1) before the part that you want to see"});
  }
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .qualifies_profile = true,
          .bears_on_top_rows = true,
          .triage = {.explains = {{Symptom::no_time, if_shown},
                                  {Symptom::empty_report, if_shown},
                                  {Symptom::time_missing, if_shown},
                                  {Symptom::routines_missing, if_shown}},
                     .test = {"Does the report fill up when you take moncontrol(0) out?", "If so, this is it"}}};
}

}  // namespace fprofdoctor::checks::profiling_paused
