#pragma once

#include "profile/rows.hpp"

namespace fprofdoctor::profile {

/// Gives each row its calls, its callers and its time with callees. A recording's stacks measure them. From gmon.out,
/// a routine's time is shared out among its callers by their calls, as gprof does it.
void add_call_graph(Rows& rows, const Profile& profile);

}  // namespace fprofdoctor::profile
