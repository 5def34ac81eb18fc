#pragma once

#include <functional>
#include <optional>

#include "profile/profile.hpp"

namespace fprofdoctor::record {

/// An OpenMP worker's stack ends in its region. This gives it the callers that the thread which started the region had
/// there, shared out by that thread's time; or else just the region's owner, a location.
void give_workers_their_callers(
    profile::Profile& profile,
    const std::function<std::optional<profile::Profile::Index>(profile::Profile::Index region)>& owner_of);

}  // namespace fprofdoctor::record
