#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "host/obstacle.hpp"
#include "host/tracer.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::gmon_unwritable {

namespace {

Fix folder_fix() { return {"Remove what is in the way, or run the program in a folder that you can write to"}; }

Outcome judge(const Facts& facts) {
  const auto* run = facts.find<record::RunRecord>();
  Sign refusal = message_of(facts, MessageKind::cannot_write_profile);
  if (!refusal && complaint_of(facts, {Symptom::no_file})) refusal = sign_of(facts, Trait::cannot_write_there);
  if (run != nullptr || !refusal) {
    if (!need_users_run(facts).written.empty()) return passed("the profile was written");
    if (!refusal && !facts.need<record::RunRecord>().blocked_by) return passed("nothing is in the way of gmon.out");
  }
  Finding finding{.summary = "gmon.out cannot be written",
                  .evidence = {"The program's exit status does not show the failure."},
                  .fixes = {folder_fix()}};
  if (run != nullptr) {
    const Path folder = run->trace.processes.empty() ? run->directory : run->trace.processes[0].directory;
    if (!refusal && run->rescued.empty()) finding.confidence = Confidence::likely;
    if (run->blocked_by) finding.summary += ": " + text_of(*run->blocked_by);
    finding.evidence += Strings{fmt::format("It ends in {}.", folder.string())} + rescued_files(*run);
  }
  if (!platform_of(facts).is_windows())
    finding.fixes.push_back(
        {"Send the profile to another folder", {paste({"export GMON_OUT_PREFIX=\"$HOME/gmon.out\""})}});
  return shown_by(refusal.value_or(Source()), finding);
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .triage = {.explains = {{Symptom::run_fails, if_shown}, {Symptom::no_file, rare}},
                     .cause = "The program may not write in the folder in which it ends",
                     .test = {"Does it end in a read-only folder, or as another user?", "If so, this is it"},
                     .fix = folder_fix(),
                     .vetoed_by = {Trait::works_elsewhere}}};
}

}  // namespace fprofdoctor::checks::gmon_unwritable
