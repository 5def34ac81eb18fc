// Watches a process that someone else has started. Nothing is put into it, so however the doctor ends, it goes on.
#include <unistd.h>

#include <csignal>
#include <future>
#include <utility>

#include "base/errors.hpp"
#include "base/pattern.hpp"
#include "host/files.hpp"
#include "host/posix/child.hpp"
#include "host/posix/perf_follower.hpp"
#include "host/posix/ptrace.hpp"
#include "host/proc.hpp"
#include "host/stopwatch.hpp"
#include "host/tracer.hpp"

namespace fprofdoctor::host {

namespace {

const Pattern tracer_line(R"((?m)^TracerPid:\s*([1-9]\d*))");
const Pattern owner_line(R"((?m)^Uid:\s*(\d+))");

/// A thread that was asked to stop for a sample gets this long to do so.
constexpr double seconds_to_settle = 0.05;

[[noreturn]] void explain_refusal(int process, double seconds) {
  const std::string status = try_read_file(fmt::format("/proc/{}/status", process)).value_or("");
  if (status.empty() || contains(status, "(zombie)")) {
    throw ErrorWithAdvice(fmt::format("there is no running process {} on this machine", process),
                          "For a batch job, first go to its node: srun --jobid JOB --overlap --pty bash\n"
                          "Then find the number with: pgrep -a NAME");
  }
  const std::string refusal = fmt::format("process {} cannot be watched, since ", process);
  const std::string as_root = fmt::format("  sudo fprofdoctor record --pid {} --seconds {}\n", process, seconds);
  const std::string from_start = "Or record the next run from its start:\n  fprofdoctor record -- COMMAND";
  if (const std::string_view tracer = tracer_line.capture(status); !tracer.empty())
    throw InputError(refusal + fmt::format("a debugger or a recorder, process {}, already watches it", tracer));
  if (geteuid() != 0 && owner_line.capture(status) != std::to_string(geteuid()))
    throw ErrorWithAdvice(refusal + "it is another user's", "Ask them to record it, or type:\n" + as_root);
  const std::string scope(trim(try_read_file("/proc/sys/kernel/yama/ptrace_scope").value_or("0")));
  if (geteuid() != 0 && is_one_of(scope, {"1", "2"})) {
    throw ErrorWithAdvice(
        refusal + fmt::format("only root may attach to a process here (kernel.yama.ptrace_scope is {})", scope),
        "Type:\n" + as_root + (scope == "1" ? from_start : ""));
  }
  throw ErrorWithAdvice(refusal + "the system refuses ptrace and perf events for it",
                        "In a container, start that with --cap-add SYS_PTRACE. " + from_start);
}

/// Until no thread is left that was born in the meantime. One that a joined thread starts announces itself.
void join_all(Tracees& tracees, pid_t root) {
  for (bool found_more = true; std::exchange(found_more, false);) {
    for (const pid_t process : tree_of(root)) {
      if (process == getpid()) continue;
      if (!tracees.has(process) && tracees.join(process)) found_more = true;
      for (const pid_t thread : threads_of(process)) {
        if (!tracees.has(thread) && tracees.join(thread)) found_more = true;
      }
    }
  }
}

void take_events(Tracees& tracees) {
  drain_wakeups();
  int status = 0;
  // A program that stops without end must not keep the rest from its turn.
  for (int events = 0; events < 64; ++events) {
    tracees.look_for_silent_end();
    const pid_t id = waitpid(-1, &status, threads_too | WNOHANG);
    if (id <= 0) return;
    if (WIFSTOPPED(status)) {
      tracees.handle_stop(id, status);
    } else {
      tracees.on_exiting(id, ending_of(status));
      tracees.forget(id);
    }
  }
  wake_up();
}

void follow_without_ptrace(pid_t process, double seconds, TraceListener& listener) {
  PerfFollower follower(listener);
  if (!follower.join(process)) explain_refusal(process, seconds);
  const Stopwatch clock;
  for (double next_look = 0; clock.seconds() < seconds && !follower.is_empty() && !take_interruption();) {
    follower.attend(std::min(next_look, seconds) - clock.seconds());
    drain_wakeups();
    if (const double now = clock.seconds(); now > next_look) next_look = look_around(listener, now);
  }
  follower.let_go();
}

void follow_running(pid_t process, double seconds, TraceListener& listener) {
  Tracees tracees(listener, Stepping::forbidden);
  if (!tracees.join(process)) {
    follow_without_ptrace(process, seconds, listener);
    return;
  }
  join_all(tracees, process);
  const Stopwatch clock;
  for (double next_look = 0; clock.seconds() < seconds && !tracees.is_empty() && !take_interruption();) {
    tracees.attend(std::min(next_look, seconds) - clock.seconds());
    take_events(tracees);
    if (const double now = clock.seconds(); now > next_look) next_look = look_around(listener, now);
  }
  tracees.stop_sampling();
  for (const Stopwatch since; since.seconds() < seconds_to_settle || !tracees.are_at_ease(); take_events(tracees))
    tracees.attend(seconds_to_settle);
}

}  // namespace

void watch_running(int process, double seconds, TraceListener& listener) {
  wakeup_descriptor();
  // A doctor that was stopped by Ctrl-Z would hold the program at its next signal.
  std::signal(SIGTSTP, SIG_IGN);
  // The end of the thread lets them all go.
  std::async(std::launch::async, follow_running, process_of_thread(process), seconds, std::ref(listener)).get();
}

}  // namespace fprofdoctor::host
