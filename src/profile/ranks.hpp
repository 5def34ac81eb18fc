#pragma once

#include <set>

#include "profile/profile.hpp"

namespace fprofdoctor::profile {

struct RankTime {
  int rank = 0;
  std::string host;
  double work = 0;     ///< Seconds of CPU time outside MPI and the threading library.
  double waiting = 0;  ///< The rest.
};

/// The one with the most work first.
std::vector<RankTime> ranks_by_work(const Profile& profile);

/// The ranks of a job that is under way, or was killed without warning, have each saved a different length of it.
bool ranks_saved_at_odd_moments(const Profile& profile);

/// "ranks 3 and 7 (host n12)". A page or post drops what is in the brackets.
std::string ranks_with_hosts(const std::vector<RankTime>& ranks);
std::string without_hosts(std::string_view text);

/// Of a job with `count` ranks.
std::vector<int> ranks_other_than(const std::set<int>& present, int count);

}  // namespace fprofdoctor::profile
