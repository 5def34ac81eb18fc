#include "binary/code.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::pg_missing_at_link {

namespace {

Fix link_fix() { return {"Add -pg to the link command, and link again", {add_flag("-pg", Step::link)}}; }

Outcome judge(const Facts& facts) {
  const PgSteps steps = pg_steps(facts);
  if (steps.linked.value == Known::yes) return passed("the program was linked with -pg");
  if (steps.compiled.value == Known::no) return skipped("the code was not compiled with -pg either");
  if (steps.linked.value == Known::unknown) return undecided(steps.linked.source, "the link command is not shown");
  const bool is_compiled = steps.compiled.value == Known::yes;
  if (!is_compiled && !steps.compiled.source.evidence.empty()) return unknown(steps.compiled.source.evidence[0]);
  const bool link_fails = message_of(facts, MessageKind::undefined_hook).has_value();
  return shown_by(
      steps.compiled.source + steps.linked.source,
      {.summary = fmt::format("{} was {}, so {}", program_title(facts),
                              is_compiled ? "compiled with -pg but linked without it" : "linked without -pg",
                              link_fails ? "the link fails" : "it writes no gmon.out"),
       .evidence = {"Only a link with -pg adds the start-up code for profiling."},
       .fixes = {link_fix()},
       .reproduction = Changes{remove_flag("-pg", Step::link)}});
}

}  // namespace

Rule rule() {
  return {
      .judge = judge,
      .causes = {id::flag_conflict, id::profiling_runtime_missing},
      .triage = {.explains = {{Symptom::no_file, usual}, {Symptom::vague, common}, {Symptom::build_fails, sometimes}},
                 .cause = "The link had no -pg, so the program writes no gmon.out",
                 .test = {"nm {app} | {grep} monstartup", "If it prints nothing, this is it"},
                 .fix = link_fix()}};
}

}  // namespace fprofdoctor::checks::pg_missing_at_link
