#pragma once

#include "profile/table.hpp"

namespace fprofdoctor::profile {

/// Says of each row how it has changed since `before`, and adds the rows that are gone. A difference within two
/// standard errors is no change.
void compare_with(ProfileTable& table, const ProfileTable& before);

/// One standard error of the difference between two times, in a table that has been compared.
double error_of_change(const ProfileTable& table, double seconds_before, double seconds_now);

}  // namespace fprofdoctor::profile
