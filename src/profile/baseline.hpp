#pragma once

#include "profile/table.hpp"

namespace fprofdoctor::profile {

/// Says of each row how it has changed since `before`, and adds the rows that are gone. A difference within two
/// standard errors is no change.
void compare_with(ProfileTable& table, const ProfileTable& before);

}  // namespace fprofdoctor::profile
