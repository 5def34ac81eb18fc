#include "base/file_times.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "facts/sources.hpp"

namespace fprofdoctor::checks::source_changed {

namespace {

Fix rebuild_fix() { return {"Build the program again, and profile it again"}; }

Outcome judge_recording(const profile::Profile::Run& run) {
  if (run.changed_sources.empty()) return passed("no source file had changed since the build");
  return Finding{
      .severity = Severity::note,
      .confidence = Confidence::likely,
      .summary = fmt::format("No text is shown for {}: changed since the build", listed(run.changed_sources)),
      .evidence = {"The numbers of the lines are those of the source that was compiled."},
      .fixes = {rebuild_fix()}};
}

Outcome judge(const Facts& facts) {
  if (const auto* recorded = facts.find<RecordedRun>()) return judge_recording(recorded->profile->run);
  const auto& image = facts.need<binary::Image>();
  Strings evidence;
  std::size_t routines = 0;
  for (const SourceFiles::File& file : facts.need<SourceFiles>().files) {
    if (!file.found || !is_newer(file.modified, image.modified)) continue;
    routines += file.routines;
    if (evidence.size() < 4)
      evidence.push_back(fmt::format("{} was changed {} after the build.", file.recorded,
                                     duration_text(file.modified - image.modified)));
  }
  if (evidence.empty()) return passed("no source file is newer than the program");
  return Finding{
      .severity = if_lines_are_wanted(facts, Severity::warning),
      .confidence = Confidence::likely,
      .summary = fmt::format("The source of {} is newer than the program, so time may be shown on the wrong lines",
                             counted(routines, "routine")),
      .evidence = evidence,
      .fixes = {rebuild_fix()}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .for_any_profiler = true,
          .effect = Effect::lost_source,
          .triage = {.explains = {{Symptom::no_source, rare}},
                     .cause = "The source has changed since the build, so time is shown on the wrong lines",
                     .test = {"Did you edit the source after you built the program?", "If so, this is it"},
                     .fix = rebuild_fix(),
                     .needs = {Trait::changed_since_run}}};
}

}  // namespace fprofdoctor::checks::source_changed
