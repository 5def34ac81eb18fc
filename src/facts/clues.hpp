#pragma once

#include <map>

#include "facts/vocabulary.hpp"

namespace fprofdoctor::facts {

/// What text suggests about each check.
struct Clues {
  struct Clue {
    Confidence confidence = Confidence::likely;
    Strings evidence;
    std::optional<Severity> severity;  ///< Where the evidence decides it.
    CheckId explains;                  ///< The symptom for which it is one of the ranked causes.
    bool runner_up = false;
    CheckId explained_by;  ///< Its best-ranked cause.
  };
  std::map<CheckId, Clue> suspected;
  std::map<CheckId, std::string> cleared;
  std::map<CheckId, std::string> undecided;

  /// The first word on a check stands.
  void suspect(CheckId id, const Clue& clue) { suspected.try_emplace(id, clue); }
};

}  // namespace fprofdoctor::facts
