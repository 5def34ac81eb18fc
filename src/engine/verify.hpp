#pragma once

#include "engine/trials.hpp"

namespace fprofdoctor {

struct Verification {
  /// The Trial's own, and those that showed only once another was fixed.
  std::vector<Finding> findings;
  std::optional<Fix> combined;
};

/// Tries the fixes of every cause that is not among `ignored`, and marks each with how it went.
Verification verify_fixes(Trial& original, Trials& trials, const Words& ignored);

}  // namespace fprofdoctor
