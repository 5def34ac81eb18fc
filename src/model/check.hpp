#pragma once

#include "model/facts.hpp"

namespace fprofdoctor {

/// What checks/<area>/<id>.cpp defines.
struct Rule {
  Outcome (*judge)(const Facts&);
  Words causes;  ///< The checks that can explain this one, nearest first.
  /// Most checks are about -pg and gmon.out, and are skipped for other profilers.
  bool for_any_profiler = false;
  /// Its summary, severity and fixes when only text points to it. The Clues supply the evidence and the confidence.
  Finding (*from_text)(const Facts&) = nullptr;
};

struct Check {
  std::string_view id;
  std::string_view area;
  std::string_view page;
  Rule rule;
};

/// Generated from checks/, in the order of the areas.
const std::vector<Check>& all_checks();

inline const Check* find_check(std::string_view id) {
  for (const Check& check : all_checks()) {
    if (check.id == id) return &check;
  }
  return nullptr;
}

}  // namespace fprofdoctor
