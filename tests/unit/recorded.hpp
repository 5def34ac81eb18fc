#pragma once

#include "base/interned.hpp"
#include "support.hpp"

#include "profile/profile.hpp"

namespace fprofdoctor::testing {

/// Each stack is its routines, outermost first. Those in capitals are a library's, and each of the others has one line.
inline Profile recorded(const std::vector<std::pair<std::string, double>>& stacks) {
  Profile profile{
      .modules = {"app", "libm.so"}, .files = {"a.c"}, .parts = {{0, 7, 7}}, .source = Profile::Source::recording};
  Interned<std::string> names;
  for (const auto& [text, weight] : stacks) {
    std::vector<Profile::Index> stack;
    for (const std::string& name : split_words(text)) {
      const Profile::Index index = names.number_of(name);
      stack.insert(stack.begin(), index);
      if (index < profile.functions.size()) continue;
      const bool users = name != upper(name);
      profile.functions.push_back({name, users ? 0U : 1U, users});
      profile.names[index] = {name};
      profile.locations.push_back(
          {.function = index, .line = users ? std::optional(Profile::Line{0, index + 1}) : std::nullopt});
    }
    profile.samples.push_back({.stack = static_cast<Profile::Index>(profile.stacks.size()), .weight = weight});
    profile.stacks.push_back(stack);
  }
  return profile;
}

}  // namespace fprofdoctor::testing
