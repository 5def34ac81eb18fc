#include <cmath>
#include <set>

#include "base/short_name.hpp"
#include "checks/rule.hpp"
#include "profile/ranks.hpp"

namespace fprofdoctor::checks::load_imbalance {

namespace {

using profile::Profile;
using profile::RankTime;

/// The mean seconds of work in a routine and its callees.
struct Contrast {
  Profile::Index function = 0;
  double in_slow = 0;
  double in_others = 0;
  std::size_t depth = 0;
};

std::map<Profile::Index, Contrast> contrasts_in(const Profile& recorded, const std::set<int>& slow,
                                                std::size_t others) {
  std::map<Profile::Index, Contrast> contrasts;
  for (const Profile::Sample& sample : recorded.samples) {
    const std::optional<int> rank = recorded.parts[sample.part].rank;
    const std::vector<Profile::Index>& stack = recorded.stacks[sample.stack];
    if (!rank || recorded.runtime_of(stack) != Profile::Runtime::other) continue;
    const bool is_slow = slow.contains(*rank);
    const double seconds = sample.weight / recorded.rate / static_cast<double>(is_slow ? slow.size() : others);
    std::set<Profile::Index> met;
    for (std::size_t i = 0; i < stack.size(); ++i) {
      const std::optional<Profile::Index> function = recorded.locations[stack[i]].function;
      if (!function || !recorded.functions[*function].users || !met.insert(*function).second) continue;
      Contrast& contrast = contrasts.try_emplace(*function, Contrast{*function}).first->second;
      (is_slow ? contrast.in_slow : contrast.in_others) += seconds;
      contrast.depth = std::max(contrast.depth, stack.size() - i);
    }
  }
  return contrasts;
}

/// Of the routines that hold most of the difference, the one that the others spend least in; of equals, the innermost.
std::optional<Contrast> culprit_among(const std::map<Profile::Index, Contrast>& contrasts) {
  const auto excess = [](const Contrast& each) { return each.in_slow - each.in_others; };
  double greatest = 0;
  for (const auto& [function, each] : contrasts) greatest = std::max(greatest, excess(each));
  const auto merit = [](const Contrast& each) {
    return std::pair(-std::round(10 * each.in_others / each.in_slow), each.depth);
  };
  std::optional<Contrast> culprit;
  for (const auto& [function, each] : contrasts) {
    if (greatest > 0 && excess(each) >= 0.7 * greatest && (!culprit || merit(each) > merit(*culprit))) culprit = each;
  }
  return culprit;
}

void add_culprit(Finding& finding, const Profile& recorded, const Contrast& culprit) {
  const std::string& name = recorded.names.at(culprit.function).name;
  const bool is_theirs_alone = culprit.in_others < 0.05 * culprit.in_slow;
  finding.location = Location{.function = name};
  finding.summary += fmt::format(". The difference is in {}: {:.2f} s, against {:.2f} s", short_name(name),
                                 culprit.in_slow, culprit.in_others);
  finding.fixes = {{is_theirs_alone
                        ? fmt::format("Share the work of {} among all ranks, or do it less often", short_name(name))
                        : "Divide the data by its cost. If the slow ranks share a host, also try without that host"}};
}

Outcome judge(const Facts& facts) {
  const Profile& recorded = *facts.need<RecordedRun>().profile;
  const std::vector<RankTime> ranks = profile::ranks_by_work(recorded);
  if (ranks.size() < 2) return skipped("the run has no ranks to compare");
  if (profile::ranks_saved_at_odd_moments(recorded)) return unknown("the ranks last saved at different moments");
  const RankTime& slowest = ranks[0];
  // A rank that only hands out work is not the measure of the others.
  const RankTime& median = ranks[std::max<std::size_t>(1, ranks.size() / 2)];
  const double typical = median.work;
  const double excess = slowest.work - typical;
  // A rank's CPU time is exact. Only its division into work and waiting is sampled.
  const auto variance = [&](const RankTime& rank) {
    return rank.work * rank.waiting / std::max(rank.work + rank.waiting, 0.01) / recorded.rate;
  };
  const double error = std::sqrt(variance(slowest) + variance(median));
  if (excess < 0.15 * slowest.work || excess < std::max(0.2, 5 * error)) return passed("no rank holds the others up");

  std::vector<RankTime> slow;
  std::set<int> numbers;
  double lost = 0;
  for (const RankTime& rank : ranks) {
    lost += slowest.work - rank.work;
    if (rank.work > typical + excess / 2) numbers.insert(slow.emplace_back(rank).rank);
  }
  const double longest = slowest.work * static_cast<double>(ranks.size());
  Finding finding{.severity = Severity::note,
                  .summary = fmt::format("{} for {}{:.2f} s, and a typical rank for {:.2f} s",
                                         profile::ranks_with_hosts(slow) + (slow.size() > 1 ? " work" : " works"),
                                         slow.size() > 1 ? "up to " : "", slowest.work, typical),
                  .fixes = {{"Divide the work more evenly"}},
                  .seconds = lost};
  finding.summary[0] = 'R';
  if (const std::optional<Contrast> culprit =
          culprit_among(contrasts_in(recorded, numbers, ranks.size() - slow.size())))
    add_culprit(finding, recorded, *culprit);
  finding.evidence.push_back(fmt::format("Even shares could save at most {} of the time.", percent(lost, longest)));
  finding.profile_remark = finding.summary + ". " + join(finding.evidence);
  return finding;
}

}  // namespace

Rule rule() { return {.judge = judge, .for_any_profiler = true}; }

}  // namespace fprofdoctor::checks::load_imbalance
