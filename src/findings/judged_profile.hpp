#pragma once

#include "findings/finding.hpp"
#include "profile/table.hpp"

namespace fprofdoctor::findings {

/// A profile, and what the checks have found in it. The table's remarks say that in words.
struct JudgedProfile {
  profile::ProfileTable table;
  std::vector<Finding> findings;
};

}  // namespace fprofdoctor::findings
