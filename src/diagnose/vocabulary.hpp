#pragma once

#include "facts/vocabulary.hpp"

namespace fprofdoctor::diagnose {

// Diagnosis speaks of facts and findings in every line.
using namespace facts;

}  // namespace fprofdoctor::diagnose
