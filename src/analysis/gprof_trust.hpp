#pragma once

#include "model/attribution.hpp"
#include "model/facts.hpp"

namespace fprofdoctor {

/// What is wrong with a run of gprof on good data, to follow "gprof ...". Nothing if it did what gprof does.
std::optional<std::string> gprof_failure(const GprofRun& run, const Facts& facts);

}  // namespace fprofdoctor
