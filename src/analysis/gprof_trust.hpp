#pragma once

#include "analysis/module.hpp"
#include "model/attribution.hpp"

namespace fprofdoctor {

/// What is wrong with a run of gprof on good data, to follow "gprof ...". Nothing if it did what gprof does.
/// In most programs a misplaced call may alter a count, so that is held against it only if `calls_are_certain`.
std::optional<std::string> gprof_failure(const GprofRun& run, const Prediction& prediction, const Profile& truth,
                                         const Module& module, bool calls_are_certain);

}  // namespace fprofdoctor
