#pragma once

#include "findings/finding.hpp"

namespace fprofdoctor::facts {

// Facts are what findings are made from, and share their words.
using namespace findings;

}  // namespace fprofdoctor::facts
