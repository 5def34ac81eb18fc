#pragma once

#include "profile/profile.hpp"

namespace fprofdoctor::profile {

/// One rank's share of a recording, without the calls, which are counted for all together. Throws InputError.
Profile only_rank(Profile profile, int rank);

}  // namespace fprofdoctor::profile
