#include "binary/code.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::pg_missing_at_link {

namespace {

Fix flag_fix() { return {"Add -pg to the link command, and link again", {add_flag("-pg", Step::link)}}; }

Outcome judge(const Facts& facts) {
  const binary::Image& image = need_program(facts);
  const auto& found = facts.need<binary::Instrumentation>();
  if (found.linked == binary::Known::yes) return passed("the program was linked with -pg");
  if (found.compiled == binary::Known::no) return skipped("no step had -pg");
  if (found.compiled == binary::Known::unknown || found.linked == binary::Known::unknown)
    return unknown("without symbols, the link cannot be judged");
  return Finding{
      .summary = fmt::format("{} was compiled with -pg but linked without it, so it writes no gmon.out", image.name()),
      .evidence = {fmt::format("Its routines count their calls (they call {}).", found.hook),
                   "The code that starts the timer and writes gmon.out is absent. Only a link with -pg adds it."},
      .fixes = {flag_fix()},
      .reproduction = Changes{remove_flag("-pg", Step::link)}};
}

Finding from_text(const Facts& /*facts*/) {
  return {.summary = "The program is compiled with -pg but linked without it", .fixes = {flag_fix()}};
}

}  // namespace

Rule rule() {
  return {.judge = judge, .causes = {id::flag_conflict, id::profiling_runtime_missing}, .from_text = from_text};
}

}  // namespace fprofdoctor::checks::pg_missing_at_link
