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
  would_disturb,
  bare_script,
  started_elsewhere,
  would_drop_rights
};

inline std::string text_of(Untraced reason) {
  constexpr std::array texts{"this system refuses ptrace",
                             "the doctor cannot trace programs on this kind of system",
                             "tracing would disturb this program",
                             "the command is a script without a #! line",
                             "the runner did not start the program as a process of its own here",
                             "tracing would take away the rights of a setuid or setgid program"};
  return texts.at(static_cast<std::size_t>(reason));
}

/// A thread that stands still in the middle of its computing.
struct Tick {
  enum class Source : std::uint8_t { programs_timer, own_timer, interruption };
  int thread = 0;
  Source source = Source::programs_timer;
  std::uint64_t address = 0;
  std::uint64_t stack_pointer = 0;
  unsigned word_size = 8;
  std::vector<std::uint64_t> registers;  ///< By their numbers in DWARF.
};

/// Told of what happens to the processes and threads of a run, by their ids. None of these may throw.
class TraceListener {
 public:
  TraceListener() = default;
  TraceListener(const TraceListener&) = delete;
  TraceListener& operator=(const TraceListener&) = delete;
  virtual ~TraceListener() = default;

  /// Both return whether the thread is to get a timer of the doctor's, since the program's own will not tick for it.
  virtual bool on_exec(int process) = 0;
  /// A new thread or process, before it has run.
  virtual bool on_birth(int child) = 0;
  /// The thread stands still until `resume` is called.
  virtual void on_tick(const Tick& tick, const std::function<void()>& resume) = 0;
  /// While /proc still describes the thread, and its parent does not yet know. It may come again later.
  virtual void on_exiting(int thread, const Execution& ending) = 0;
  /// Ten times a second, for what no event reports. Returns the threads that compute without ticks: each is
  /// interrupted for one, and gets a timer.
  virtual std::vector<int> look_around() = 0;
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
  bool polled = false;  ///< As on Windows: there were no events, and no ticks of the program's own timer.
};

/// Runs the user's program as it would run alone, but for where its output goes. Ctrl-C is the program's, and
/// throws nothing. With an `objection`, it is not traced.
TracedRun run_traced(const Command& command, std::optional<Untraced> objection, TraceListener& listener);

}  // namespace fprofdoctor::host
