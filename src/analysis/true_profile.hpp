#pragma once

#include "analysis/attribute.hpp"
#include "model/gmon.hpp"
#include "model/profile.hpp"

namespace fprofdoctor {

/// Where the samples and calls of gmon.out truly belong. Its functions are the module's routines, in their order, and
/// each file is a part. Files that do not fit are left out.
Profile to_profile(const Profiles& profiles, const Fits& fits, const Module& module, Grain grain);
/// A profile of the module with no samples yet.
Profile empty_profile(const Module& module);
void add_names(Profile& profile, const Module& module);

}  // namespace fprofdoctor
