#include "checks/rule.hpp"

namespace fprofdoctor::checks::recording_incomplete {

namespace {

using profile::Profile;

struct Gap {
  std::string what;
  Fix fix;
  bool is_material = true;
};

std::vector<Gap> gaps_among_ranks(const Profile::Run& run) {
  std::vector<Gap> gaps;
  const Fix record_each{
      "Put \"fprofdoctor record -o run --\" after srun or mpirun, in front of every rank's program. "
      "Every node must be able to write in that folder"};
  Strings ranks;
  for (const int rank : run.missing_ranks) ranks.push_back(std::to_string(rank));
  if (!ranks.empty()) {
    gaps.push_back({fmt::format("The recording lacks {} {}", ranks.size() > 1 ? "the ranks" : "rank", listed(ranks, 6)),
                    record_each});
  } else if (!run.remote_starters.empty()) {
    gaps.push_back({fmt::format("The run called {}, and the ranks that it started are not in the recording",
                                listed(run.remote_starters)),
                    record_each});
  }
  if (!run.unreadable.empty()) {
    gaps.push_back(
        {run.unreadable[0] +
             (run.unreadable.size() > 1
                  ? fmt::format(". {} cannot be used either", counted(run.unreadable.size() - 1, "further file"))
                  : ""),
         {"If the job is still running, wait. Otherwise look at the disk's quota, or copy the folder again"}});
  }
  return gaps;
}

std::vector<Gap> gaps_in(const Profile& recorded) {
  const Profile::Run& run = recorded.run;
  std::vector<Gap> gaps = gaps_among_ranks(run);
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
  const bool lacked_ptrace = run.sampler == profile::perf_events_alone;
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
         {lacked_ptrace ? "Record a run from its start, without a sanitizer, on a machine that allows ptrace"
                        : "Record on a machine with a free core, where perf events are allowed"},
         unseen >= 0.2 * all});
  }
  if (cut >= std::max(5.0, 0.05 * all)) {
    gaps.push_back({fmt::format("{} of the stacks are cut short, so callers lack that time", percent(cut, all)),
                    {lacked_ptrace ? "Without ptrace, at most 40 kB of each stack are seen, and nothing beyond an "
                                     "unused part of a local array. Record on a machine that allows ptrace, or "
                                     "allocate large local arrays"
                                   : "Build without -fno-asynchronous-unwind-tables, and with -fno-omit-frame-pointer"},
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
  const Strings& unreadable = facts.need<RecordedRun>().profile->run.unreadable;
  for (std::size_t i = 1; i < std::min<std::size_t>(unreadable.size(), 20); ++i)
    finding.evidence.push_back(unreadable[i] + ".");
  finding.profile_remark = join(all);
  return finding;
}

}  // namespace

Rule rule() { return {.judge = judge, .for_any_profiler = true}; }

}  // namespace fprofdoctor::checks::recording_incomplete
