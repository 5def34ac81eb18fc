#pragma once

#include "profile/table.hpp"

namespace fprofdoctor::profile {

/// The user's routines from the outside in, each branch ending in the library routine that they call. A recursion is
/// one branch. Those below `least_seconds` are left out.
std::vector<ProfileTable::Branch> call_tree_of(const Profile& profile, bool with_inlined, double least_seconds);

}  // namespace fprofdoctor::profile
