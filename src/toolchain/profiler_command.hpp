// The commands by which people run profilers, as they stand in a post or a log.
#pragma once

#include <optional>

#include "base/text.hpp"

namespace fprofdoctor::toolchain {

/// A call of gprof, pprof or sprof, which each take a program and then its profiles.
struct ProfilerCall {
  std::string tool;
  Strings options;
  std::string program;
  Strings profiles;
};

struct ProfilerCommands {
  std::optional<ProfilerCall> last_reading;
  std::string_view its_line;  ///< In the text.
  Strings programs;           ///< Those that a line starts under a profiler, or links with one.
};

/// A command starts a line, or follows a prompt or a backquote. Only the first 64 of each kind are read.
ProfilerCommands read_profiler_commands(std::string_view text);

}  // namespace fprofdoctor::toolchain
