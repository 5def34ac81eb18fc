#pragma once

#include "model/facts.hpp"
#include "model/profile_table.hpp"

namespace fprofdoctor {

/// With Setup::wants_lines, inlined routines get rows of their own and `lines` is filled in, all but its text.
ProfileTable make_profile_table(const Facts& facts);

}  // namespace fprofdoctor
