#pragma once

#include "profile/table.hpp"

namespace fprofdoctor::profile {

/// Library time is charged to the user's line that caused it. Costliest first, as for the next.
std::vector<ProfileTable::Line> lines_of(const Profile& profile);
std::vector<ProfileTable::LibraryRoutine> library_routines_of(const Profile& profile);

}  // namespace fprofdoctor::profile
