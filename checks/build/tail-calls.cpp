#include "binary/code.hpp"
#include "checks/rule.hpp"
#include "facts/optimisation.hpp"
#include "facts/questions.hpp"
#include "profile/profile.hpp"

namespace fprofdoctor::checks::tail_calls {

namespace {

Fix flag_fix() { return {"Add -fno-optimize-sibling-calls", {add_flag("-fno-optimize-sibling-calls")}}; }

Outcome judge(const Facts& facts) {
  Finding finding{.severity = Severity::note,
                  .summary = "The call graph skips some callers; the flat profile is not affected",
                  .fixes = {flag_fix()}};
  if (const Sign complaint = complaint_of(facts, {Symptom::wrong_callers})) {
    const Optimisation::Entry& built = facts.need<Optimisation>().entries[0];
    if (is_one_of(built.level, {"-O0", "-O1", "-Og"}) || has_word(built.flags, "-fno-optimize-sibling-calls"))
      return passed("these flags keep every call");
    finding.evidence = {
        fmt::format("At {}, a routine's last call becomes a jump, which gprof does not see.", built.level)};
    return shown_by(*complaint, finding);
  }
  const auto& map = facts.need<binary::CodeMap>();
  const auto& profile = facts.need<profile::Profile>();
  if (profile.arcs.empty()) return skipped("the profile has no calls");
  if (!facts.need<binary::Instrumentation>().sites_known)
    return unknown("this program's code cannot be read for calls");
  Strings evidence;
  for (const profile::Profile::Arc& call : profile.arcs) {
    if (!call.skipped || !call.caller || call.skipped == call.caller || evidence.size() == 3) continue;
    add_once(evidence,
             fmt::format("{} calls {}, and the call graph shows {} as the caller.",
                         name_in(facts, map.routines[*call.skipped]), name_in(facts, map.routines[call.callee]),
                         name_in(facts, map.routines[*call.caller])));
  }
  if (evidence.empty()) return passed("no recorded call skips its caller");
  finding.evidence = evidence;
  return finding;
}

}  // namespace

Rule rule() {
  return {
      .judge = judge,
      .triage = {
          .explains = {{Symptom::wrong_callers, usual}},
          .cause = "The optimiser turned the last call of a routine into a jump, so the call graph skips that routine",
          .test = {"Is the call to the routine the last thing that its true caller does?", "If so, this is it"},
          .fix = flag_fix()}};
}

}  // namespace fprofdoctor::checks::tail_calls
