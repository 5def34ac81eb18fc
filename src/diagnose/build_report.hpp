#pragma once

#include "diagnose/investigation.hpp"
#include "facts/project_build.hpp"
#include "findings/report.hpp"

namespace fprofdoctor::diagnose {

/// The report of `fprofdoctor build`: whether the project built, and what its programs show.
Report report_on_build(const Investigation& facts);
/// Keeps a passing build, and returns the news, with a command that records each of these programs as `run` would.
std::string keep_build(const ProjectBuild& build, const std::vector<Path>& programs, const Setup& run);
/// Of one of the programs that were built. A helper that the build makes for itself is often not optimised.
std::optional<Finding> lack_of_optimisation(const Path& program, const Investigation& built);

}  // namespace fprofdoctor::diagnose
