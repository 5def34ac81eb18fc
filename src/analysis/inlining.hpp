#pragma once

#include "model/attribution.hpp"
#include "model/debug_info.hpp"

namespace fprofdoctor {

/// Code whose innermost routine of the user's is an inlined copy.
struct InlinedStretch {
  Range range;
  const Scope* scope;
};
/// Sorted, and without overlap.
std::vector<InlinedStretch> inlined_stretches(const Scopes& scopes);

InlinedTime inlined_time(const Scopes& scopes, const TrueProfile* truth);

/// From the flags that the compiler recorded; nothing if it recorded none.
std::optional<Optimisation> recorded_optimisation(const Binary& binary, const std::vector<Unit>& units);
Optimisation::Entry optimisation_entry(std::string unit, const Words& flags, std::string_view default_level = "-O0");

}  // namespace fprofdoctor
