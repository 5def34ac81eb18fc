#include "analysis/findings.hpp"
#include "model/check.hpp"

namespace fprofdoctor::checks::pg_missing_at_compile {

namespace {

Outcome judge(const Facts& facts) {
  const Binary& binary = need_program(facts);
  const auto& found = facts.need<Instrumentation>();
  if (found.compiled == Known::yes) return passed("the program was compiled with -pg");
  if (found.linked == Known::no) return skipped("no step had -pg");
  if (found.compiled == Known::unknown || found.linked == Known::unknown)
    return unknown("the calls that -pg adds cannot be seen in this program");
  return Finding{
      .severity = Severity::warning,
      .summary = fmt::format("{} was linked with -pg but compiled without it: times are right, and calls are blank",
                             binary.name()),
      .evidence = {"The timer is there, and no routine counts its calls.",
                   "gprof leaves the calls column empty, and its call graph stops with \"missing call-graph data\"."},
      .fixes = {{"Add -pg when compiling, and rebuild everything", {add_flag("-pg", Step::compile)}}},
      .reproduction = Changes{remove_flag("-pg", Step::compile)}};
}

}  // namespace

Rule rule() { return {judge, {"pg-ignored", "flag-conflict"}}; }

}  // namespace fprofdoctor::checks::pg_missing_at_compile
