#pragma once

#include "facts/vocabulary.hpp"

namespace fprofdoctor::facts {

/// How the user's units were optimised.
struct Optimisation {
  struct Entry {
    std::string unit;
    std::string level;  ///< "-O0", "-O2", "-Ofast"...
    bool inlines = false;
    Strings flags;
  };
  std::vector<Entry> entries;  ///< At least one.
  std::string source;          ///< Where the flags were read.

  [[nodiscard]] bool any_has(std::string_view flag) const {
    return std::ranges::any_of(entries, [&](const Entry& entry) { return has_word(entry.flags, flag); });
  }
};

}  // namespace fprofdoctor::facts
