#pragma once

#include <deque>
#include <functional>

#include "host/process.hpp"
#include "model/watch.hpp"

namespace fprofdoctor {

struct Watched {
  Execution execution;
  Watch watch;
};

/// Moments at which the run's files can be looked after. None of these may throw.
struct RunEvents {
  /// A traced process is about to run the program.
  std::function<void(const Watch::Process& process)> on_start;
  /// A traced process has written all that it will, and its parent does not yet know.
  std::function<void(int process, const Path& directory)> on_exit;
  /// The doctor has been killed, and the program has since ended. It is called in a forked copy of the doctor.
  std::function<void()> on_unwatched_end;
};

/// Runs the user's program as it would run alone, but with its output on standard error. Ctrl-C is the program's, and
/// throws nothing. `program` is the executable to look for among the processes that the command starts.
Watched watch(const Command& command, const Path& program, bool may_trace, const RunEvents& events);

/// Keeps, of an endless standard error, what the runtimes say about profiling and the last few lines.
class RuntimeMessages {
 public:
  void add(std::string_view bytes);
  [[nodiscard]] std::string text() const;

 private:
  std::string open_line_;
  Words telling_;
  std::deque<std::string> last_;
};

}  // namespace fprofdoctor
