#pragma once

#include <string>

#include "base/text.hpp"

namespace fprofdoctor::host {

/// How one child process went.
struct Execution {
  enum class Ending : std::uint8_t { exited, signalled, timed_out, flooded, not_started };

  Strings command;
  Ending ending = Ending::not_started;
  int code = 0;        ///< The exit status or the signal.
  std::string reason;  ///< The signal's name, or why it did not start.
  std::string output;
  std::string errors;
  double wall_seconds = 0;
  double user_seconds = 0;
  double system_seconds = 0;

  [[nodiscard]] bool succeeded() const { return ending == Ending::exited && code == 0; }
  [[nodiscard]] bool was_stopped() const { return ending == Ending::timed_out || ending == Ending::flooded; }
  [[nodiscard]] double cpu_seconds() const { return user_seconds + system_seconds; }
  [[nodiscard]] std::string all_output() const { return errors + output; }

  /// Completes "The compiler ...".
  [[nodiscard]] std::string how_it_ended() const {
    switch (ending) {
      case Ending::exited: return fmt::format("ended with status {}", code);
      case Ending::signalled: return "was killed by " + reason;
      case Ending::timed_out: return fmt::format("had not finished after {:.0f} s, and was stopped", wall_seconds);
      case Ending::flooded: return "printed without end, and was stopped";
      case Ending::not_started: break;
    }
    return "could not be started: " + reason;
  }
};

}  // namespace fprofdoctor::host
