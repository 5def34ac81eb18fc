#pragma once

#include "checks/triage.hpp"
#include "facts/facts.hpp"
#include "facts/observations.hpp"

namespace fprofdoctor::checks {

// A check speaks of facts and findings in every line.
using namespace facts;
using binary::Known;
using MessageKind = toolchain::Message::Kind;

/// What a warning or an error of a check means for the stages at the top of a report.
enum class Effect : std::uint8_t {
  none,
  no_gprof,
  empty_report,
  foreign_profile,
  misleading_rows,
  wrong_answer,
  lost_source
};

/// What checks/<area>/<id>.cpp defines.
struct Rule {
  Outcome (*judge)(const Facts&);
  std::vector<CheckId> causes;  ///< The checks that can explain this one, nearest first.
  /// Most checks are about -pg and gmon.out, and are skipped for other profilers.
  bool for_any_profiler = false;
  Effect effect = Effect::none;
  /// It makes even the corrected profile doubtful, so `profile` mentions it.
  bool qualifies_profile = false;
  /// Even as a note, its finding can change which routines come first.
  bool bears_on_top_rows = false;
  /// It says what the user sees, and not why.
  bool is_symptom = false;
  Triage triage;
};

struct Check {
  CheckId id;
  std::string_view area;
  std::string_view page;
  Rule rule;
};

/// Generated from checks/, in the order of the areas.
const std::vector<Check>& all_checks();

inline const Check* find_check(CheckId id) {
  for (const Check& check : all_checks()) {
    if (check.id == id) return &check;
  }
  return nullptr;
}

}  // namespace fprofdoctor::checks
