// The one way in which a fix becomes "verified". Its snippet is spelled here, from the very Setup that was tried, and
// the commands in it that read the profile are run.
#pragma once

#include <map>

#include "diagnose/investigation.hpp"
#include "host/execution.hpp"
#include "project/recipe.hpp"

namespace fprofdoctor::diagnose {

class Certifier {
 public:
  /// For a fix whose changes led to `tried`, where its fault is gone. `recipe` describes `tried` in the user's terms.
  /// It may still end up untested or failed.
  void certify(Fix& fix, Verified level, std::string account, const Investigation& tried,
               const project::Recipe& recipe);

 private:
  struct Objection {
    Verified verified;
    std::string reason;
  };
  std::optional<Objection> try_reading(const Fix& fix, const Investigation& tried, project::Recipe recipe);
  const host::Execution& run(const Strings& command, const Investigation& tried);

  std::map<const Investigation*, Path> repair_folders_;
  /// Several findings offer the same commands.
  std::map<std::pair<const Investigation*, Strings>, host::Execution> runs_;
};

}  // namespace fprofdoctor::diagnose
