#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>

#include "base/awaited.hpp"
#include "host/execution.hpp"
#include "host/process.hpp"

namespace fprofdoctor::host {

enum class Untraced : std::uint8_t {
  refused,
  unsupported_system,
  would_disturb,
  bare_script,
  started_elsewhere,
  would_drop_rights,
  has_leak_checker
};

inline std::string text_of(Untraced reason) {
  constexpr std::array texts{"this system refuses ptrace",
                             "the doctor cannot trace programs on this kind of system",
                             "tracing would disturb this program",
                             "the command is a script without a #! line",
                             "the runner did not start the program as a process of its own here",
                             "tracing would take away the rights of a setuid or setgid program",
                             "the program's leak checker needs ptrace for itself"};
  return texts.at(static_cast<std::size_t>(reason));
}

/// Where a thread was at one moment.
struct Tick {
  enum class Source : std::uint8_t {
    sample,
    second_look,     ///< In place of its last samples, whose copies of the stack were too short.
    programs_timer,  ///< That of -pg.
    sleep
  };
  int thread = 0;
  Source source = Source::sample;
  std::uint64_t address = 0;
  std::uint64_t stack_pointer = 0;
  unsigned word_size = 8;
  std::vector<std::uint64_t> registers;  ///< By their numbers in DWARF.
  /// From the stack pointer on, if the thread has gone on since. Otherwise it stands still, and its memory can be read.
  std::optional<std::string_view> stack;
  double seconds = 0;  ///< The CPU time that a sample stands for.
  double kernel_seconds = 0;
  bool is_only_look = false;  ///< The thread cannot be stopped for a second one.
};

/// A thread that stands still, and can be moved on by one instruction at a time.
class Stepper {
 public:
  Stepper() = default;
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  virtual ~Stepper() = default;

  [[nodiscard]] virtual Tick here() const = 0;
  /// The low eight bytes of the register in which a call passes its second real number.
  [[nodiscard]] virtual std::uint64_t second_real_argument() const = 0;
  /// False if something else has happened to the thread, after which nothing more may be asked. The instruction must be
  /// no system call, and must not touch the processor's flag for single steps.
  virtual bool step() = 0;
};

/// How the samples are taken. With perf events alone no thread ever stands still, so each event is told a moment late,
/// and those of a brief thread not at all.
enum class Sampling : std::uint8_t { none, perf_events, tracer, suspension, perf_events_alone };

/// CPU time for which no sample can speak.
enum class Unsampled : std::uint8_t { start, kernel };

/// Told of what happens to the processes and threads of a run, by their ids. None of these may throw.
class TraceListener {
 public:
  TraceListener() = default;
  TraceListener(const TraceListener&) = delete;
  TraceListener& operator=(const TraceListener&) = delete;
  virtual ~TraceListener() = default;

  virtual void on_sampling(Sampling /*way*/) {}
  virtual void on_exec(int process) = 0;
  /// A new thread or process, before it has run.
  virtual void on_birth(int child) = 0;
  /// After its birth or exec was told: its clock has time from before the watch, or from under another id.
  virtual void on_found(int /*thread*/) {}
  /// The job has had a signal, after which it may soon be killed.
  virtual void on_warning() {}
  /// A thread that stands still does so until `resume` is called. Returns whether a second look is wanted.
  virtual bool on_tick(const Tick& tick, const std::function<void()>& resume) = 0;
  /// Whether single steps from such a place would tell something new. The thread is then soon given to `on_steps`.
  [[nodiscard]] virtual bool wants_steps(const Tick& /*tick*/) const { return false; }
  virtual void on_steps(Stepper& /*thread*/) {}
  virtual void on_unsampled(int /*thread*/, Unsampled /*what*/, double /*seconds*/) {}
  /// Its whole CPU time, if it may be gone before its end is told.
  virtual void on_last_clock(int /*thread*/, double /*seconds*/) {}
  /// While /proc still describes the thread, and its parent does not yet know. It may come again later.
  virtual void on_exiting(int thread, const Execution& ending) = 0;
  /// Some tens of times a second, for what no event reports.
  virtual void look_around() = 0;
  /// The doctor has been killed, and the program has since ended. It is called in a forked copy of the doctor.
  virtual void on_unwatched_end() {}
  /// The run lasts as long as its command, and any of these that is no daemon.
  [[nodiscard]] virtual std::vector<int> running_processes() const { return {}; }
};

bool allows_perf_events();
/// Shows `look` where a sleeping thread is, and does not wake it. Of its registers, only the address and the stack
/// pointer may be known.
void look_at_sleeper(int thread, const std::function<void(const Tick&)>& look);
/// Whether it sleeps until another thread of its process wakes it.
bool waits_for_thread(int thread);
Awaited awaited_by(int sleeper);

struct TracedRun {
  Execution execution;
  /// If set, the listener was told at most of the first process's start and end, unless perf events served alone.
  std::optional<Untraced> untraced;
  double tracer_seconds = 0;  ///< How long the program may have stood still for the tracer.
  bool interrupted = false;
  bool polled = false;  ///< As on Windows: there were no events, and no ticks of the program's own timer.
};

/// Runs the user's program as it would run alone, but for where its output goes. Ctrl-C is the program's, and
/// throws nothing. With an `objection`, it is not traced.
TracedRun run_traced(const Command& command, std::optional<Untraced> objection, TraceListener& listener);
/// Watches a running process and its descendants for that long, or until Ctrl-C or their end. Throws InputError.
void watch_running(int process, double seconds, TraceListener& listener);

}  // namespace fprofdoctor::host
