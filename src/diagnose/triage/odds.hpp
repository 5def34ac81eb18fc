#pragma once

#include "checks/rule.hpp"
#include "diagnose/vocabulary.hpp"

namespace fprofdoctor::diagnose {

/// How likely a check's fault is, beside the others, and the lines that make it so.
struct Likelihood {
  double weight = 0;
  Strings evidence;
};

bool explains(const checks::Triage& triage, Symptom symptom);
/// From the complaints alone. A fault that is at least `floor` common.
double weight_of(const checks::Triage& triage, const Complaints& complaints, checks::Odds floor = checks::if_shown);
/// With what is known of the set-up. `found` is what the check itself has noted, or null.
Likelihood likelihood_of(const checks::Triage& triage, const Complaints& complaints, const Facts& facts,
                         const Finding* found);

}  // namespace fprofdoctor::diagnose
