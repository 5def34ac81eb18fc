// Questions and phrases that several checks share.
#pragma once

#include <functional>

#include "model/attribution.hpp"
#include "model/facts.hpp"

namespace fprofdoctor {

inline Severity warning_if(bool material) { return material ? Severity::warning : Severity::note; }

/// An executable, for the checks that mean nothing for a library.
const Binary& need_program(const Facts& facts);

/// The routines that pass the test, hottest first if there is a profile.
std::vector<std::size_t> routines_where(const Facts& facts, const std::function<bool(const Routine&)>& test);
/// "a, b and 7 more", in source names.
std::string routine_names(const Facts& facts, const std::vector<std::size_t>& routines);
/// Zero without a profile.
double samples_in(const Facts& facts, const std::vector<std::size_t>& routines);

/// On the probe, a misplaced routine is a fault only if the user's flags made it; otherwise it is a hazard that
/// depends on the user's code. Elsewhere always true.
bool counts_against_user(const Facts& facts, const Routine& routine);

/// Why gprof misplaces it, in words.
std::string_view reason_text(Transfer::Reason reason);
inline Confidence confidence_of(const Distortion& distortion) {
  return distortion.confirmed ? Confidence::proven : Confidence::likely;
}

}  // namespace fprofdoctor
