#pragma once

#include "analysis/module.hpp"
#include "model/attribution.hpp"
#include "model/comparison.hpp"
#include "model/profile_table.hpp"

namespace fprofdoctor {

/// Sets the true attribution against gprof's. With the real gprof's report, only what that bears out is kept.
Distortion find_distortion(const Module& module, const Profiles& profiles, const Profile& profile,
                           const FlatProfile* real_report = nullptr);

/// The true profile, under the names that gprof prints when the routines have these symbols.
Profile with_symbols(Profile profile, const Module& module,
                     const std::function<std::string(const Routine&)>& symbol_of);

/// Says in each row what gprof gets wrong about it.
void mark_gprof_errors(ProfileTable& table, const Distortion& distortion, const Module& module);

}  // namespace fprofdoctor
