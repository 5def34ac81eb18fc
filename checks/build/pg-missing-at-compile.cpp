#include "binary/code.hpp"
#include "binary/image.hpp"
#include "binary/link_inputs.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::pg_missing_at_compile {

namespace {

Outcome judge(const Facts& facts) {
  const PgSteps steps = pg_steps(facts);
  if (steps.compiled.value == Known::yes) return passed("the code was compiled with -pg");
  if (steps.linked.value == Known::no) return skipped("the link has no -pg either");
  if (steps.compiled.value == Known::unknown)
    return undecided(steps.compiled.source, "the compile commands are not shown");
  const bool is_linked = steps.linked.value == Known::yes;
  return shown_by(
      steps.compiled.source,
      {.severity = Severity::warning,
       .summary =
           is_linked
               ? fmt::format("{} was linked with -pg but compiled without it: times are right, and calls are blank",
                             program_title(facts))
               : "The code was compiled without -pg, so no calls will be counted",
       .evidence =
           {"gprof then leaves the calls column empty, and its call graph stops with \"missing call-graph data\".",
            "If you left it out so that counting costs no time, there is nothing to mend: read the times with gprof "
            "-p."},
       .fixes = {is_linked ? Fix{"Add -pg when compiling, and rebuild everything", with_pg(facts, Step::compile)}
                           : Fix{"Add -pg when compiling, and when linking", with_pg(facts, Step::both)}},
       .reproduction = Changes{remove_flag("-pg", Step::compile)}});
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::pg_ignored, id::flag_conflict},
          .triage = {.explains = {{Symptom::no_calls, usual},
                                  {Symptom::empty_report, common},
                                  {Symptom::routines_missing, sometimes}},
                     .cause = "The code was compiled without -pg, so no calls are counted",
                     .test = {"gprof -b -q {app} gmon.out", "If it says \"missing call-graph data\", this is it"},
                     .fix_for =
                         [](const Facts& facts) {
                           return Fix{"Add -pg when compiling too, and rebuild everything",
                                      with_pg(facts, Step::compile)};
                         },
                     .vetoed_by = {Trait::has_calls}}};
}

}  // namespace fprofdoctor::checks::pg_missing_at_compile
