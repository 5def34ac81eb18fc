#pragma once

#include "binary/attribute.hpp"
#include "binary/module.hpp"
#include "gprof/gmon/fit.hpp"
#include "gprof/gmon/gmon.hpp"
#include "profile/profile.hpp"

namespace fprofdoctor::gprof {

/// Where the samples and calls of gmon.out truly belong. Its functions are the module's routines, in their order, and
/// each file is a part. Files that do not fit are left out.
profile::Profile to_profile(const GmonFiles& profiles, const Fits& fits, const binary::Module& module,
                            binary::Grain grain);
/// A profile of the module with no samples yet.
profile::Profile empty_profile(const binary::Module& module);
void add_names(profile::Profile& profile, const binary::Module& module);

}  // namespace fprofdoctor::gprof
