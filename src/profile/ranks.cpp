#include "profile/ranks.hpp"

#include <functional>

#include "base/pattern.hpp"

namespace fprofdoctor::profile {

namespace {

const Pattern hosts_in_brackets(R"( \(hosts? [^)]*\))");

}  // namespace

std::vector<RankTime> ranks_by_work(const Profile& profile) {
  std::map<int, RankTime> times;
  for (const Profile::Part& part : profile.parts) {
    if (part.rank) times.try_emplace(*part.rank, RankTime{*part.rank, part.host});
  }
  for (const Profile::Sample& sample : profile.samples) {
    const std::optional<int> rank = times.empty() ? std::nullopt : profile.parts[sample.part].rank;
    if (!rank) continue;
    const bool works = profile.runtime_of(profile.stacks[sample.stack]) == Profile::Runtime::other;
    (works ? times[*rank].work : times[*rank].waiting) += sample.weight / profile.rate;
  }
  std::vector<RankTime> ranks;
  ranks.reserve(times.size());
  for (auto& [rank, time] : times) ranks.push_back(std::move(time));
  std::ranges::stable_sort(ranks, std::greater(), &RankTime::work);
  return ranks;
}

bool ranks_saved_at_odd_moments(const Profile& profile) {
  if (profile.run.is_finished) return false;
  std::map<int, double> ends;
  for (const Profile::Part& part : profile.parts) {
    if (part.rank) ends[*part.rank] = std::max(ends[*part.rank], part.ended);
  }
  return std::ranges::any_of(ends, [&](const auto& end) { return end.second < 0.9 * profile.run.wall_seconds; });
}

std::string ranks_with_hosts(const std::vector<RankTime>& ranks) {
  Strings numbers;
  Strings hosts;
  std::set<std::string_view> known{""};
  for (const RankTime& rank : ranks) {
    numbers.push_back(std::to_string(rank.rank));
    if (known.insert(rank.host).second) hosts.push_back(replace_all(rank.host, ")", "_"));
  }
  return (numbers.size() > 1 ? "ranks " : "rank ") + listed(numbers, 3) +
         (hosts.empty() ? "" : fmt::format(" ({} {})", hosts.size() > 1 ? "hosts" : "host", listed(hosts, 3)));
}

std::string without_hosts(std::string_view text) {
  return contains(text, " (host") ? hosts_in_brackets.replace_all(text, "") : std::string(text);
}

std::vector<int> ranks_other_than(const std::set<int>& present, int count) {
  std::vector<int> others;
  for (int rank = 0; rank < count; ++rank) {
    if (!present.contains(rank)) others.push_back(rank);
  }
  return others;
}

}  // namespace fprofdoctor::profile
