#pragma once

#include <array>
#include <functional>
#include <optional>

#include "host/execution.hpp"
#include "host/process.hpp"

namespace fprofdoctor::host {

enum class Untraced : std::uint8_t {
  refused,
  unsupported_system,
  windows,
  would_disturb,
  bare_script,
  started_elsewhere
};

inline std::string text_of(Untraced reason) {
  constexpr std::array texts{"this system refuses ptrace",
                             "the doctor cannot trace programs on this kind of system",
                             "Windows offers no way to watch the timer",
                             "tracing would disturb this program",
                             "the command is a script without a #! line",
                             "the runner did not start the program as a process of its own here"};
  return texts.at(static_cast<std::size_t>(reason));
}

/// Told of what happens to the processes and threads of a run, by their ids. None of these may throw.
class TraceListener {
 public:
  TraceListener() = default;
  TraceListener(const TraceListener&) = delete;
  TraceListener& operator=(const TraceListener&) = delete;
  virtual ~TraceListener() = default;

  virtual void on_exec(int process) = 0;
  /// A new thread or process, with the thread that made it.
  virtual void on_birth(int parent, int child) = 0;
  /// The thread stands still until `resume` is called.
  virtual void on_tick(int thread, std::uint64_t address, const std::function<void()>& resume) = 0;
  /// While /proc still describes the thread, and its parent does not yet know. It may come again later.
  virtual void on_exiting(int thread, const Execution& ending) = 0;
  /// Ten times a second, for what no event reports.
  virtual void look_around() = 0;
  /// The doctor has been killed, and the program has since ended. It is called in a forked copy of the doctor.
  virtual void on_unwatched_end() = 0;
  /// The run lasts as long as its command, and any of these.
  [[nodiscard]] virtual std::vector<int> running_processes() const = 0;
};

struct TracedRun {
  Execution execution;
  std::optional<Untraced> untraced;  ///< If set, the listener was told at most of the first process's start and end.
  double tracer_seconds = 0;         ///< How long the program may have stood still for the tracer.
  bool interrupted = false;
};

/// Runs the user's program as it would run alone, but with its output on standard error. Ctrl-C is the program's, and
/// throws nothing.
TracedRun run_traced(const Command& command, bool may_trace, TraceListener& listener);

}  // namespace fprofdoctor::host
