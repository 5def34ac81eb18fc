#pragma once

#include "facts/vocabulary.hpp"

namespace fprofdoctor::facts {

/// What a profiler other than gprof made of the probe.
struct ProfilerTrial {
  enum class Result : std::uint8_t { passed, present, absent, refused, misreports };
  std::string name;
  Result result = Result::absent;
  std::string title;          ///< With its version.
  bool is_forbidden = false;  ///< The system does not let this user run it.
  Strings evidence;
  Strings commands;  ///< Those that were run, with "./app" for the probe.
};

/// The first one that passes on this machine.
struct WorkingProfiler : ProfilerTrial {};
/// The doctor's own recording, if it passes with the user's compiler.
struct WorkingRecorder : ProfilerTrial {};

}  // namespace fprofdoctor::facts
