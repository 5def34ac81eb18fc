#pragma once

#include <set>

#include "profile/profile.hpp"

namespace fprofdoctor::profile {

/// The parts that worked side by side at one task, so that their times can be compared: the ranks, or else the threads
/// and processes of the busiest program that lived at the same time. None if those had only a part of its work.
std::set<Profile::Index> peers_of(const Profile& profile);

}  // namespace fprofdoctor::profile
