#pragma once

#include "profile/profile.hpp"

namespace fprofdoctor::profile {

/// What `fprofdoctor profile` prints.
struct ProfileTable {
  /// Seconds in one file, over all the files.
  struct Spread {
    double least = 0;
    double mean = 0;
    double greatest = 0;
  };
  struct Function {
    std::optional<Profile::Index> function;
    std::string symbol;
    std::string name;
    std::string part;
    std::string inlined_into;
    Strings also_named;  ///< Routines that the compiler folded into this one.
    std::uint64_t samples = 0;
    std::optional<std::uint64_t> calls;  ///< Nothing if its calls are not counted.
    std::uint64_t recursive_calls = 0;
    double seconds = 0;
    double error_seconds = 0;  ///< One standard error.
    std::optional<Spread> spread;
    std::string gprof_error;  ///< What gprof gets wrong about it.
  };
  struct Line {
    std::string file;
    std::uint32_t line = 0;
    std::string function;
    std::string text;
    std::uint64_t samples = 0;
  };

  std::string executable;
  std::size_t files = 0;
  std::uint64_t samples = 0;
  std::uint32_t rate = 100;
  std::vector<Function> functions;
  std::vector<Line> lines;
  Strings remarks;
};

/// For a profile with names. With `by_line`, inlined routines get rows of their own, and `lines` is filled in, all but
/// its text.
ProfileTable table_of(const Profile& profile, bool by_line);

}  // namespace fprofdoctor::profile
