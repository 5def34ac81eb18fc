#include "checks/shared/advice.hpp"

namespace fprofdoctor::checks::sprof_unusable {

namespace {

Fix sampling_fix(const Facts& facts) {
  return {"Leave LD_PROFILE out, and sample the program with perf, which sees every library",
          {paste({"perf record " + shell_word(program_to_run(facts)), "perf report"})}};
}

Outcome judge(const Facts& facts) {
  const Sign assertion = message_of(facts, MessageKind::sprof_asserts);
  if (!assertion && profiler_call(facts).value.tool == "sprof" && complaints_of(facts).empty())
    return passed("sprof prints no error");
  if (!assertion) return skipped("no message of sprof's is shown");
  std::vector<Fix> fixes = recording_fixes(facts);
  fixes.insert(fixes.begin(), sampling_fix(facts));
  return shown_by(
      *assertion,
      {.summary = "The sprof of this glibc dies on any library, so nothing is wrong with yours",
       .evidence =
           {"It fails while it loads the library, before it opens the profile. glibc 2.36 is one that does so."},
       .fixes = fixes});
}

}  // namespace

Rule rule() {
  return {
      .judge = judge,
      .for_any_profiler = true,
      .triage = {.explains = {{Symptom::tool_error, usual}, {Symptom::empty_report, common}, {Symptom::vague, usual}},
                 .cause = "sprof is hardly maintained, and that of many a glibc fails on any library",
                 .test = {"Does sprof also fail on a library of one routine?", "If so, this is it"},
                 .fix_for = sampling_fix,
                 .needs = {Trait::uses_sprof}}};
}

}  // namespace fprofdoctor::checks::sprof_unusable
