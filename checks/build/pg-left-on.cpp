#include "checks/rule.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::pg_left_on {

namespace {

constexpr const char* headline = "The program was built with -pg, which is meant for profiling it";

Fix removal_fix() {
  return {"Take -pg off the link and off every compile, and rebuild everything", {remove_flag("-pg")}};
}

Outcome judge(const Facts& facts) {
  const PgSteps steps = pg_steps(facts);
  if (steps.linked.value == Known::no && steps.compiled.value != Known::yes) return passed("the build has no -pg");
  Finding finding{.severity = Severity::warning, .fixes = {removal_fix()}};
  const Sign refusal = message_of(facts, MessageKind::timer_in_use);
  const Sign rival = sign_of(facts, Trait::never_names_pg) ? std::nullopt : sign_of(facts, Trait::has_other_profiler);
  if (refusal ? steps.linked.value != Known::no : rival && steps.linked.value == Known::yes) {
    finding.summary = "-pg has taken the timer's signal, which the other profiler needs";
    finding.evidence = {"A program that is linked with -pg handles SIGPROF from its start."};
    const Source source = refusal.value_or(Source()) + rival.value_or(Source());
    return shown_by(steps.linked.value == Known::yes ? source : as_a_guess(source), finding);
  }
  const Sign unwanted = complaint_of(facts, {Symptom::unwanted_profiling});
  if (!unwanted)
    return steps.linked.value == Known::yes ? passed_unless_text(facts, "nothing shows that -pg is unwanted")
                                            : skipped("the link is not known");
  finding.summary = headline;
  finding.evidence = {
      "Such a program runs more slowly, and leaves gmon.out in the folder in which it ends. The file can be deleted."};
  finding.fixes.push_back({"If you did not build it, ask whoever did to take -pg off"});
  return shown_by({Confidence::likely, unwanted->evidence}, finding);
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .for_any_profiler = true,
          .triage = {.explains = {{Symptom::unwanted_profiling, usual}, {Symptom::run_fails, if_shown}},
                     .cause = headline,
                     .test = {"nm {app} | {grep} monstartup", "If it prints a line, the program was linked with -pg"},
                     .fix = removal_fix()}};
}

}  // namespace fprofdoctor::checks::pg_left_on
