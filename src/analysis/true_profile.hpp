#pragma once

#include "model/attribution.hpp"

namespace fprofdoctor {

/// Merges the files, each with its own shift. Those that do not fit are left out.
TrueProfile attribute(const Profiles& profiles, const Fits& fits, const CodeMap& map, const Binary& binary);

/// One file's buckets, at the executable's addresses.
std::vector<TrueProfile::Hit> hits_of(const Gmon& gmon, Address shift);

}  // namespace fprofdoctor
