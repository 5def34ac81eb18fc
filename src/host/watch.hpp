#pragma once

#include <deque>

#include "host/process.hpp"
#include "model/watch.hpp"

namespace fprofdoctor {

struct Watched {
  Execution execution;
  Watch watch;
};

/// Runs the user's program as it would run alone, but with its output on standard error. Ctrl-C is the program's, and
/// throws nothing. `program` is the executable to look for among the processes that the command starts.
Watched watch(const Command& command, const Path& program, bool may_trace);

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
