#include "binary/code.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "profile/profile.hpp"

namespace fprofdoctor::checks::tail_calls {

namespace {

Outcome judge(const Facts& facts) {
  const auto& map = facts.need<binary::CodeMap>();
  const auto& profile = facts.need<profile::Profile>();
  if (profile.arcs.empty()) return skipped("the profile has no calls");
  if (!facts.need<binary::Instrumentation>().sites_known)
    return unknown("this program's code cannot be read for calls");
  Strings evidence;
  for (const profile::Profile::Arc& call : profile.arcs) {
    if (!call.skipped || !call.caller || evidence.size() == 3) continue;
    add_once(evidence,
             fmt::format("{} calls {}, and the call graph shows {} as the caller.",
                         name_in(facts, map.routines[*call.skipped]), name_in(facts, map.routines[call.callee]),
                         name_in(facts, map.routines[*call.caller])));
  }
  if (evidence.empty()) return passed("no recorded call skips its caller");
  return Finding{.severity = Severity::note,
                 .summary = "The call graph skips some callers; the flat profile is not affected",
                 .evidence = evidence,
                 .fixes = {{"Add -fno-optimize-sibling-calls", {add_flag("-fno-optimize-sibling-calls")}}}};
}

}  // namespace

Rule rule() { return {.judge = judge}; }

}  // namespace fprofdoctor::checks::tail_calls
