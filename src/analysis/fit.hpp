#pragma once

#include "model/code.hpp"
#include "model/gmon.hpp"

namespace fprofdoctor {

Fit fit_profile(const Gmon& gmon, const Image& image, const Instrumentation& instrumentation);
Fits fit_profiles(const Profiles& profiles, const Image& image, const Instrumentation& instrumentation);

/// For a profile alone: whether its addresses are those of a program that the system moved.
bool looks_moved(const Gmon& gmon);

}  // namespace fprofdoctor
