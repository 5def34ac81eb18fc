#pragma once

#include "findings/finding.hpp"

namespace fprofdoctor::report {

// A report speaks of findings in every line.
using namespace findings;

}  // namespace fprofdoctor::report
