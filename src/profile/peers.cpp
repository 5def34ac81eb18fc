#include "profile/peers.hpp"

#include "profile/ranks.hpp"

namespace fprofdoctor::profile {

std::set<Profile::Index> peers_of(const Profile& profile) {
  if (profile.parts.empty() || ranks_saved_at_odd_moments(profile)) return {};
  std::vector<double> weights(profile.parts.size());
  for (const Profile::Sample& sample : profile.samples) weights.at(sample.part) += sample.weight;
  const Profile::Part& busiest =
      profile.parts[static_cast<std::size_t>(std::ranges::max_element(weights) - weights.begin())];
  const double moment = (busiest.began + busiest.ended) / 2;
  std::set<Profile::Index> peers;
  double of_program = 0;
  double of_peers = 0;
  for (Profile::Index i = 0; i < profile.parts.size(); ++i) {
    const Profile::Part& part = profile.parts[i];
    if (busiest.rank ? !part.rank : part.program != busiest.program) continue;
    of_program += weights[i];
    // A thread that only starts the others has a tick now and then.
    const bool is_at_work = part.began <= moment && moment <= part.ended && weights[i] > 1;
    if (!busiest.rank && profile.source == Profile::Source::recording && !is_at_work) continue;
    peers.insert(i);
    of_peers += weights[i];
  }
  return of_peers >= 0.8 * of_program ? peers : std::set<Profile::Index>();
}

}  // namespace fprofdoctor::profile
