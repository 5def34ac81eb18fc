#pragma once

#include <functional>

#include "binary/image.hpp"
#include "host/environment.hpp"
#include "host/system.hpp"

namespace fprofdoctor::binary {

/// What the loader will find for the program, worked out without running it.
struct LibrarySearch {
  struct Fault {
    std::string name;
    std::string needed_by;
    std::optional<Path> winner;  ///< Nothing if it is found nowhere.
    Strings lacks;               ///< The routines or versions that the winner does not have.
    std::optional<Path> right;   ///< A copy that would do.
  };
  struct Library {
    std::string name;
    std::string file_name;  ///< With links followed.
    bool is_own = false;
    bool has_hooks = false;
    bool lacks_archive = false;     ///< The program names it, and a static link would find no version to take.
    bool works_as_archive = false;  ///< The program would compute the same with it as one.
  };
  std::vector<Library> libraries;  ///< Those of an ELF program that no compiler brings.
  std::string variable;            ///< The one that steers the search: PATH, WINEPATH or LD_LIBRARY_PATH.
  std::string value;
  std::size_t found = 0;
  std::vector<Fault> faults;
};

struct Surroundings {
  host::System system;
  host::Environment environment;
  bool starts_here = true;  ///< In the working directory, which Windows searches.
  /// Where a library of this name may be that the search does not reach.
  std::function<std::vector<Path>(const std::string& name)> other_places;
};

LibrarySearch find_libraries(const Image& program, const Surroundings& around);

}  // namespace fprofdoctor::binary
