#pragma once

#include "diagnose/trials.hpp"
#include "diagnose/verify/certify.hpp"

namespace fprofdoctor::diagnose {

/// The user's sources are not at hand, so the probe is first given the same fault: with the user's flags, as far as
/// they are known, or else with none.
void try_fix_on_probe(Fix& fix, const Finding& finding, const Investigation& facts, project::Recipe recipe,
                      Trials& trials, Certifier& certifier);

}  // namespace fprofdoctor::diagnose
