#pragma once

#include "facts/vocabulary.hpp"

namespace fprofdoctor::facts {

/// The files that a profiler will try to open for the user's routines.
struct SourceFiles {
  struct File {
    std::string recorded;
    bool found = false;
    double modified = 0;
    std::size_t routines = 0;
    std::optional<Path> elsewhere;  ///< A file of that name nearby, if it was not found.
  };
  std::vector<File> files;
};

}  // namespace fprofdoctor::facts
