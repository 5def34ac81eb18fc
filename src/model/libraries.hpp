#pragma once

#include "support/path.hpp"
#include "support/text.hpp"

namespace fprofdoctor {

/// What the loader will find for the program, worked out without running it.
struct LibrarySearch {
  struct Fault {
    std::string name;
    std::string needed_by;
    std::optional<Path> winner;  ///< Nothing if it is found nowhere.
    Words lacks;                 ///< The routines or versions that the winner does not have.
    std::optional<Path> right;   ///< A copy that would do.
  };
  std::string variable;  ///< The one that steers the search: PATH, WINEPATH or LD_LIBRARY_PATH.
  std::string value;
  std::size_t found = 0;
  std::vector<Fault> faults;
};

}  // namespace fprofdoctor
