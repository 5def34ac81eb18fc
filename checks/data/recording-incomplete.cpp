#include "checks/rule.hpp"

namespace fprofdoctor::checks::recording_incomplete {

namespace {

using profile::Profile;

struct Gap {
  std::string what;
  Fix fix;
  bool is_material = true;
};

std::vector<Gap> gaps_in(const Profile& recorded) {
  std::vector<Gap> gaps;
  const Profile::Run& run = recorded.run;
  if (!run.is_finished) {
    gaps.push_back(
        {fmt::format(
             "The recording was saved after {:.0f} s, with the program still running. This is the run up to then",
             run.wall_seconds),
         {"If the run is over, the doctor was killed: give the job a longer limit, or the doctor a shorter "
          "--timeout"}});
  }
  if (!run.failure.empty())
    gaps.push_back(
        {fmt::format("The program {}. This is the run up to then", run.failure), {"Record a run that ends well"}});
  double all = 0;
  double unseen = 0;
  double cut = 0;
  for (const Profile::Sample& sample : recorded.samples) {
    all += sample.weight;
    unseen += recorded.is_unseen(sample) ? sample.weight : 0;
    cut += sample.cut ? sample.weight : 0;
  }
  if (unseen >= std::max(5.0, 0.05 * all)) {
    gaps.push_back(
        {fmt::format("{} of the CPU time has no samples, and stands in the rows \"not seen\"", percent(unseen, all)),
         {"Record on a machine with a free core, where perf events are allowed"},
         unseen >= 0.2 * all});
  }
  if (cut >= std::max(5.0, 0.05 * all)) {
    gaps.push_back({fmt::format("{} of the stacks are cut short, so callers lack that time", percent(cut, all)),
                    {"Build without -fno-asynchronous-unwind-tables, and with -fno-omit-frame-pointer"},
                    cut >= 0.2 * all});
  }
  if (!run.replaced_modules.empty()) {
    gaps.push_back(
        {fmt::format("{} changed or went away during the run, so that code has no names", listed(run.replaced_modules)),
         {"Record again, and build nothing meanwhile"}});
  }
  return gaps;
}

Outcome judge(const Facts& facts) {
  const std::vector<Gap> gaps = gaps_in(*facts.need<RecordedRun>().profile);
  if (gaps.empty()) return passed("it holds the whole run");
  Finding finding{.severity = std::ranges::any_of(gaps, &Gap::is_material) ? Severity::warning : Severity::note,
                  .summary = gaps[0].what};
  Strings all;
  for (const Gap& gap : gaps) {
    all.push_back(gap.what + ".");
    finding.fixes.push_back(gap.fix);
  }
  finding.evidence = all;
  finding.profile_remark = join(all);
  return finding;
}

}  // namespace

Rule rule() { return {.judge = judge, .for_any_profiler = true}; }

}  // namespace fprofdoctor::checks::recording_incomplete
