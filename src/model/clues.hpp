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
    std::string explains;              ///< The symptom for which it is one of the ranked causes.
    bool runner_up = false;
    std::string explained_by;  ///< Its best-ranked cause.
  };
  std::map<std::string, Clue, std::less<>> suspected;
  std::map<std::string, std::string, std::less<>> cleared;
  std::map<std::string, std::string, std::less<>> undecided;

  /// The first word on a check stands.
  void suspect(const std::string& id, const Clue& clue) { suspected.try_emplace(id, clue); }
};

}  // namespace fprofdoctor
