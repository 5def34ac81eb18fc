#pragma once

#include "facts/vocabulary.hpp"

namespace fprofdoctor::facts {

/// How the user's units were optimised.
struct Optimisation {
  struct Entry {
    std::string unit;
    std::string level;  ///< "-O0", "-O2", "-Ofast"...
    bool inlines = false;
  };
  std::vector<Entry> entries;  ///< At least one.
  std::string source;          ///< Where the flags were read.
};

}  // namespace fprofdoctor::facts
