#include "binary/code.hpp"
#include "binary/image.hpp"
#include "binary/link_inputs.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::pg_missing_at_compile {

namespace {

Fix flag_fix(const Facts& facts) {
  return {"Add -pg when compiling, and rebuild everything", with_pg(facts, Step::compile)};
}

Outcome judge_objects(const Facts& facts) {
  if (!objects_where(facts, [](const binary::LinkInput& object) { return object.has_hooks(); }).empty())
    return passed("objects were compiled with -pg");
  const Strings bare = objects_where(facts, [](const binary::LinkInput& /*object*/) { return true; });
  if (bare.empty()) return skipped("no object with code was given");
  return Finding{.severity = Severity::warning,
                 .summary = "The objects were compiled without -pg, so no calls will be counted",
                 .evidence = {fmt::format("There is no call to the hook in {}.", listed(bare))},
                 .fixes = {{"Add -pg when compiling, and when linking", {add_flag("-pg")}}}};
}

Outcome judge(const Facts& facts) {
  if (lacks_program(facts)) return judge_objects(facts);
  const binary::Image& image = need_program(facts);
  const auto& found = facts.need<binary::Instrumentation>();
  if (found.compiled == binary::Known::yes) return passed("the program was compiled with -pg");
  if (found.linked == binary::Known::no) return skipped("no step had -pg");
  if (found.compiled == binary::Known::unknown || found.linked == binary::Known::unknown)
    return unknown("the calls that -pg adds cannot be seen in this program");
  return Finding{
      .severity = Severity::warning,
      .summary = fmt::format("{} was linked with -pg but compiled without it: times are right, and calls are blank",
                             image.name()),
      .evidence = {"The timer is there, and no routine counts its calls.",
                   "gprof leaves the calls column empty, and its call graph stops with \"missing call-graph data\"."},
      .fixes = {flag_fix(facts)},
      .reproduction = Changes{remove_flag("-pg", Step::compile)}};
}

Finding from_text(const Facts& facts) {
  return {.severity = Severity::warning,
          .summary = "The program is linked with -pg but compiled without it: times are right, and calls are blank",
          .fixes = {flag_fix(facts)}};
}

}  // namespace

Rule rule() { return {.judge = judge, .causes = {id::pg_ignored, id::flag_conflict}, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::pg_missing_at_compile
