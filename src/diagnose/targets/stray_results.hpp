#pragma once

#include <map>

#include "diagnose/investigation.hpp"

namespace fprofdoctor::diagnose {

/// What a program writes beside itself is the user's, though the folder is the doctor's and will go.
class StrayResults {
 public:
  /// Before the run. An empty path stands for no folder.
  explicit StrayResults(Path built_in);

  /// Copies what is new to the working folder, and returns the news.
  [[nodiscard]] Strings rescue(const Investigation& facts) const;

 private:
  using Stamps = std::map<Path, std::pair<double, std::uint64_t>>;
  [[nodiscard]] Stamps stamps() const;

  Path built_in_;
  Stamps before_;
};

}  // namespace fprofdoctor::diagnose
