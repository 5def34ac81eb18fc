#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::arc_limit {

namespace {

Outcome judge(const Facts& facts) {
  Sign overflow = message_of(facts, MessageKind::too_many_arcs);
  if (!overflow) overflow = silent_overflow(facts);
  if (!overflow) {
    const record::RunRecord& run = need_users_run(facts);
    return run.written.empty() && !run.execution.succeeded() ? skipped("the program did not finish")
                                                             : passed("the table of calls did not overflow");
  }
  return shown_by(
      *overflow,
      {.summary = "The program has more places that make calls than the profiler has room for",
       .evidence = {"The table has 2 or 3 entries for each 100 bytes of code. When it is full, nothing is written."},
       .fixes = {{"Link with -static: the program grows, and the table with it", {add_flag("-static", Step::link)}},
                 {"Compile without -pg and keep it for the link: times only, with no table",
                  {remove_flag("-pg", Step::compile)}}}});
}

}  // namespace

Rule rule() {
  return {.judge = judge, .triage = {.explains = {{Symptom::run_fails, if_shown}, {Symptom::no_file, if_shown}}}};
}

}  // namespace fprofdoctor::checks::arc_limit
