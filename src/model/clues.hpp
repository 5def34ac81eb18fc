#pragma once

#include "model/attribution.hpp"
#include "model/finding.hpp"

namespace fprofdoctor {

/// The user's texts, without decoration.
struct Pasted {
  std::string text;
  FlatProfile flat;
  bool windows = false;
  bool macos = false;
  bool complains = false;
};

/// What text suggests about each check.
struct Clues {
  struct Clue {
    Confidence confidence = Confidence::likely;
    Words evidence;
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

}  // namespace fprofdoctor
