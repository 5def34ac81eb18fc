#pragma once

#include "diagnose/examine.hpp"
#include "diagnose/trials.hpp"

namespace fprofdoctor::diagnose {

struct Verification {
  /// The Trial's own, and those that showed only once another was fixed.
  std::vector<Finding> findings;
  std::optional<Fix> combined;
};

/// Tries the fixes of every cause that is not ignored, and marks each with how it went.
Verification verify_fixes(Trial& original, Trials& trials, const ExamineOptions& options);

}  // namespace fprofdoctor::diagnose
