#pragma once

#include <string>

namespace fprofdoctor::diagnose {

/// docs/symptoms.md: the causes of each symptom, the commonest first, with their tests.
std::string symptom_guide();

}  // namespace fprofdoctor::diagnose
