#pragma once

#include "base/interned.hpp"
#include "profile/profile.hpp"

namespace fprofdoctor::profile {

/// Adds recordings up. Code of one build is the same code in all of them, and each keeps its own processes.
class Merger {
 public:
  /// Throws std::invalid_argument if it was sampled at another rate, or is not a recording as the others are.
  void add(const Profile& more);
  Profile merged() &&;

 private:
  using Index = Profile::Index;
  struct Translation;
  void add_code(const Profile& more, Translation& to);
  void add_run(const Profile& more);

  Profile sum_;
  Index processes_ = 0;
  Index recordings_ = 0;
  std::map<std::string, Index> kinds_of_remark_;  ///< With the recording that was the first to make one.
  Interned<std::pair<std::string, std::string>> modules_;
  Interned<std::tuple<Index, std::string, std::string, unsigned>> functions_;
  Interned<std::pair<std::string, std::string>> copies_;
  std::map<std::pair<Index, std::string>, std::string> first_homes_;
  Interned<std::string> files_;
  Interned<std::tuple<std::optional<Index>, std::optional<Index>, std::optional<Profile::Line>,
                      std::optional<Profile::Line>>>
      locations_;
  Interned<std::vector<Index>> stacks_;
};

}  // namespace fprofdoctor::profile
