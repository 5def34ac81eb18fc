#include "checks/shared/costs.hpp"
#include "profile/ranks.hpp"

namespace fprofdoctor::checks::mostly_blocked {

namespace {

/// A program that waits for less is not "mostly" blocked, and may only have met a slow disk once.
constexpr double least_share = 0.25;
constexpr double least_seconds = 0.5;

const char* advice_for(Awaited awaited) {
  switch (awaited) {
    case Awaited::timer: return "Shorten the sleep, or wait for the event itself";
    case Awaited::lock: return "Hold the lock for less time, or give each worker data of its own";
    case Awaited::pipe:
    case Awaited::child: return "Make the other program faster, or start it earlier and compute meanwhile";
    case Awaited::terminal: return "Take the input from a file, and send the output to one";
    case Awaited::network: return "Send fewer and larger requests, or fetch the data beforehand";
    case Awaited::disk: return "Read and write in larger pieces and less often, or use a disk of the machine itself";
    case Awaited::unknown: break;
  }
  return "See what that line waits for; faster code or flags will not shorten this";
}

Outcome judge(const Facts& facts) {
  const Profile& recorded = need_recording(facts);
  if (recorded.run.wall_seconds == 0) return unknown("the recording does not have the length of the run");
  std::map<Awaited, Costs> by_cause;
  double blocked = 0;
  double hidden = 0;
  for (const Profile::Wait& wait : recorded.waits) {
    const std::vector<Profile::Index>& stack = recorded.stacks[wait.stack];
    const std::size_t frame = recorded.users_frame(stack);
    hidden += recorded.is_unseen({.stack = wait.stack}) ? wait.seconds : 0;
    // A wait in MPI is for another rank, or for MPI's own start.
    if (frame == stack.size() || recorded.runtime_of(stack) != Profile::Runtime::other) continue;
    by_cause.try_emplace(wait.awaited, recorded).first->second.add(stack[frame], wait.seconds);
    blocked += wait.seconds;
  }
  const double lengths = recorded.run.wall_seconds *
                         static_cast<double>(std::max<std::size_t>(1, profile::ranks_by_work(recorded).size()));
  if (hidden >= std::max(least_seconds, least_share * lengths))
    return unknown(
        fmt::format("the run waits for {:.2f} s, and without ptrace this system does not show where", hidden));
  if (by_cause.empty() || blocked < least_seconds || blocked < least_share * lengths)
    return passed("the run computes for most of its time");
  const auto& [awaited, costs] =
      *std::ranges::max_element(by_cause, {}, [](const auto& each) { return each.second.seconds(); });
  const Profile::Index line = costs.costliest_line();
  const double share = std::min(1.0, blocked / lengths);
  return Finding{.severity = Severity::note,
                 .summary = fmt::format("For {} of the run the program waits, and computes nothing", percent(share, 1)),
                 .evidence = {fmt::format("It waits {:.2f} s for {}, most of that at {}.", costs.seconds(),
                                          text_of(awaited), place_text(recorded, line))},
                 .fixes = {{advice_for(awaited)}},
                 .location = place_in(recorded, line),
                 .seconds = blocked,
                 .share = share};
}

}  // namespace

Rule rule() { return speed_rule(judge); }

}  // namespace fprofdoctor::checks::mostly_blocked
