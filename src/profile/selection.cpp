#include "profile/selection.hpp"

#include <map>
#include <set>

#include "base/errors.hpp"

namespace fprofdoctor::profile {

Profile only_rank(Profile profile, int rank) {
  std::map<Profile::Index, Profile::Index> new_index;
  std::vector<Profile::Part> parts;
  std::set<int> ranks;
  for (Profile::Index i = 0; i < profile.parts.size(); ++i) {
    const std::optional<int> own = profile.parts[i].rank;
    if (own) ranks.insert(*own);
    if (own != rank) continue;
    new_index[i] = static_cast<Profile::Index>(parts.size());
    parts.push_back(profile.parts[i]);
  }
  if (parts.empty()) {
    Strings names;
    for (const int each : ranks) names.push_back(std::to_string(each));
    throw InputError(ranks.empty()
                         ? "--rank needs a recording of an MPI run, and this profile has no ranks"
                         : fmt::format("the recording has no samples of rank {}. It has {}", rank, listed(names, 8)));
  }
  std::erase_if(profile.samples, [&](const Profile::Sample& sample) { return !new_index.contains(sample.part); });
  for (Profile::Sample& sample : profile.samples) sample.part = new_index[sample.part];
  std::erase_if(profile.waits, [&](const Profile::Wait& wait) { return !new_index.contains(wait.part); });
  for (Profile::Wait& wait : profile.waits) wait.part = new_index[wait.part];
  profile.parts = std::move(parts);
  profile.arcs.clear();
  profile.run.missing_ranks = {};
  profile.run.unreadable = {};
  profile.remarks.push_back(fmt::format("This is rank {} alone.", rank));
  return profile;
}

}  // namespace fprofdoctor::profile
