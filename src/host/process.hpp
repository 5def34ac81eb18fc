#pragma once

#include <functional>

#include "host/environment.hpp"
#include "host/execution.hpp"

namespace fprofdoctor::host {

struct Command {
  Strings words;  ///< The first is looked up on the environment's PATH. No shell sees them.
  Path directory;
  Environment environment;
  double deadline_seconds = 60;
  std::size_t output_cap = std::size_t{4} << 20U;
  std::uint64_t memory_cap = 0;  ///< In bytes; 0 for none.
  std::function<void()> while_waiting;
};

/// Runs a tool with an empty input and no terminal. Past the deadline or the cap, or on Ctrl-C (which throws
/// Interrupted), it is ended with everything that it started.
Execution execute(const Command& command);

}  // namespace fprofdoctor::host
