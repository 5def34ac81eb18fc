#pragma once

#include <functional>
#include <optional>

#include "profile/profile.hpp"

namespace fprofdoctor::record {

using OwnerOf = std::function<std::optional<profile::Profile::Index>(profile::Profile::Index region)>;

/// Gives a worker's stack the callers that the main thread had at that moment, if it had started the same region.
void follow_leader(const profile::Profile& profile, std::vector<profile::Profile::Index>& stack,
                   const std::vector<profile::Profile::Index>& leader, const OwnerOf& owner_of);

/// An OpenMP worker's stack ends in its region. This gives it the callers that the thread which started the region had
/// there, shared out by that thread's time; or else just the region's owner, a location.
void give_workers_their_callers(profile::Profile& profile, const OwnerOf& owner_of);

}  // namespace fprofdoctor::record
