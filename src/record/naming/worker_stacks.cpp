#include "record/naming/worker_stacks.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace fprofdoctor::record {

namespace {

using profile::Profile;
using Locations = std::vector<Profile::Index>;

struct Share {
  double weight = 0;
  double owed = 0;  ///< The fractions that earlier samples have left over.
};

std::size_t outermost_users_frame(const Profile& profile, const Locations& stack) {
  for (std::size_t i = stack.size(); i > 0; --i) {
    if (profile.function_at(stack[i - 1]).users) return i - 1;
  }
  return stack.size();
}

/// In whole ticks.
std::map<Locations, double> share_out(double weight, std::map<Locations, Share>& shares) {
  double all = 0;
  for (const auto& [outer, share] : shares) all += share.weight;
  for (auto& [outer, share] : shares) share.owed += weight * share.weight / all;
  std::map<Locations, double> given;
  while (weight > 0) {
    auto& [outer, share] = *std::ranges::max_element(shares, {}, [](const auto& entry) { return entry.second.owed; });
    const double ticks = std::min(weight, std::max(1.0, std::floor(share.owed)));
    given[outer] += ticks;
    share.owed -= ticks;
    weight -= ticks;
  }
  return given;
}

}  // namespace

void follow_leader(const Profile& profile, Locations& stack, const Locations& leader, const OwnerOf& owner_of) {
  const std::size_t outermost = outermost_users_frame(profile, stack);
  if (outermost == stack.size() || !profile.function_at(stack[outermost]).is_region) return;
  const std::optional<Profile::Index> owner = owner_of(profile.locations[stack[outermost]].function.value_or(0));
  if (!owner || profile.locations[*owner].function != profile.locations[leader.at(0)].function) return;
  stack.resize(outermost + 1);
  stack.insert(stack.end(), leader.begin(), leader.end());
}

void give_workers_their_callers(Profile& profile, const OwnerOf& owner_of) {
  const auto region_at = [&](const Profile::Sample& sample, std::size_t frame) {
    return std::pair(profile.parts[sample.part].process,
                     profile.locations[profile.stacks[sample.stack][frame]].function.value_or(0));
  };
  std::map<std::pair<Profile::Index, Profile::Index>, std::map<Locations, Share>> callers;
  for (const Profile::Sample& sample : profile.samples) {
    const Locations& stack = profile.stacks[sample.stack];
    const std::size_t outermost = outermost_users_frame(profile, stack);
    for (std::size_t i = 0; outermost < stack.size() && i < outermost; ++i) {
      if (profile.function_at(stack[i]).is_region)
        callers[region_at(sample, i)][{stack.begin() + static_cast<std::ptrdiff_t>(i) + 1, stack.end()}].weight +=
            sample.weight;
    }
  }
  std::vector<Profile::Sample> samples;
  for (const Profile::Sample& sample : profile.samples) {
    Locations inner = profile.stacks[sample.stack];
    const std::size_t outermost = outermost_users_frame(profile, inner);
    if (outermost == inner.size() || !profile.function_at(inner[outermost]).is_region) {
      samples.push_back(sample);
      continue;
    }
    inner.resize(outermost + 1);
    std::map<Locations, Share>& shares = callers[region_at(sample, outermost)];
    if (shares.empty()) {
      const std::optional<Profile::Index> owner = owner_of(region_at(sample, outermost).second);
      shares[owner ? Locations{*owner} : Locations{}].weight = 1;
    }
    for (const auto& [outer, weight] : share_out(sample.weight, shares)) {
      Profile::Sample& piece = samples.emplace_back(sample);
      piece.stack = static_cast<Profile::Index>(profile.stacks.size());
      piece.weight = weight;
      piece.ticks = std::ceil(sample.ticks * weight / sample.weight);
      piece.kernel_seconds *= weight / sample.weight;
      Locations& whole = profile.stacks.emplace_back(inner);
      whole.insert(whole.end(), outer.begin(), outer.end());
    }
  }
  profile.samples = std::move(samples);
}

}  // namespace fprofdoctor::record
