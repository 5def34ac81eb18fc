#pragma once

#include "diagnose/vocabulary.hpp"
#include "facts/facts.hpp"

namespace fprofdoctor::diagnose {

/// Drops each fix that is already in force, or that would undo one for a more urgent finding.
void drop_needless_fixes(std::vector<Finding>& findings, const Facts& facts);

}  // namespace fprofdoctor::diagnose
