#include <cmath>

#include "base/short_name.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "profile/table.hpp"
#include "record/recording.hpp"

namespace fprofdoctor::checks::callers_misweighted {

namespace {

using profile::ProfileTable;

/// How much of a routine's time gprof gives to the wrong callers, and the caller that it cheats most.
struct Misweighting {
  double seconds = 0;
  const ProfileTable::Function* routine = nullptr;
  const ProfileTable::Caller* cheated = nullptr;
  double its_estimate = 0;
};

Misweighting misweighting_of(const ProfileTable::Function& routine) {
  double calls = 0;
  double seconds = 0;
  for (const ProfileTable::Caller& caller : routine.callers) {
    calls += static_cast<double>(caller.calls.value_or(0));
    seconds += caller.calls ? caller.seconds : 0;
  }
  Misweighting found{.routine = &routine};
  for (const ProfileTable::Caller& caller : routine.callers) {
    // A caller with no time of its own in a recursion is no news.
    if (!caller.calls || caller.seconds == 0) continue;
    const double estimate = seconds * static_cast<double>(*caller.calls) / calls;
    const double standard_error = std::sqrt(0.01 * std::max(caller.seconds, estimate) * (1 - estimate / seconds));
    if (caller.seconds - estimate > std::max(found.seconds, 3 * standard_error))
      found = {caller.seconds - estimate, &routine, &caller, estimate};
  }
  return found;
}

Outcome judge(const Facts& facts) {
  need_users_run(facts);
  const profile::Profile& recorded = facts.need<record::Recording>().profile;
  if (recorded.arcs.empty()) return skipped("no calls were counted");
  const ProfileTable table = profile::table_of(recorded, false);
  Misweighting worst;
  for (const ProfileTable::Function& routine : table.routines) {
    if (const Misweighting found = misweighting_of(routine); found.seconds > worst.seconds) worst = found;
  }
  if (worst.cheated == nullptr || worst.seconds < 0.03 || worst.seconds < 0.05 * table.seconds())
    return passed("the stacks agree with gprof's sharing of time by calls");
  const std::string name = short_name(worst.routine->name, 40);
  return Finding{.severity = Severity::note,
                 .summary = fmt::format("gprof's call graph gives the time of {} to the wrong callers", name),
                 .evidence = {fmt::format("{} causes {:.2f} s of its {:.2f} s. gprof takes every call to cost the "
                                          "same, and gives that caller {} of it.",
                                          short_name(worst.cheated->name, 40), worst.cheated->seconds,
                                          worst.routine->total_seconds,
                                          percent(worst.its_estimate, worst.routine->total_seconds))},
                 .fixes = {{"For callers, read the recording, which has a stack for each sample"}},
                 .share = worst.seconds / table.seconds()};
}

}  // namespace

Rule rule() {
  return {
      .judge = judge,
      .triage = {.explains = {{Symptom::wrong_callers, common}},
                 .cause = "gprof takes every call of a routine to cost the same, and shares its time among the callers "
                          "by their counts",
                 .test = {"Are the counts in the call graph right, and only the seconds wrong?", "If so, this is it"},
                 .fix_for = other_profiler_fix}};
}

}  // namespace fprofdoctor::checks::callers_misweighted
