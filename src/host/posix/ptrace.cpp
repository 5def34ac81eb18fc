#include "host/posix/ptrace.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "host/posix/child.hpp"
#include "host/proc.hpp"

namespace fprofdoctor::host {

namespace {

// Old C libraries lack these names.
constexpr int request_seize = 0x4206;
constexpr int request_interrupt = 0x4207;
constexpr int request_listen = 0x4208;
constexpr int event_stop = 128;
constexpr std::uintptr_t all_events = PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | PTRACE_O_TRACEFORK |
                                      PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACESYSGOOD;

int event_message(pid_t thread) {
  unsigned long message = 0;
  trace(PTRACE_GETEVENTMSG, thread, 0, reinterpret_cast<std::uintptr_t>(&message));
  return static_cast<int>(message);
}

/// Linux has allowed that for threads since 4.7.
std::optional<siginfo_t> peek_at_next_event() {
  siginfo_t news{};
  return waitid(P_ALL, 0, &news, WEXITED | WNOWAIT | WNOHANG | threads_too) == 0 ? std::optional(news) : std::nullopt;
}

/// Alone, the thread would not even have been woken by it.
bool is_ignored_by(pid_t thread, int signal) {
  if (signal != SIGCHLD && signal != SIGWINCH && signal != SIGURG) return false;
  return (thread_status(thread).value_or(ProcessStatus()).caught_signals >> static_cast<unsigned>(signal - 1) & 1U) ==
         0;
}

}  // namespace

Tracees::Tracees(TraceListener& listener, Stepping stepping)
    : listener_(listener), samplers_(listener, stepping == Stepping::allowed ? &steps_ : nullptr, [this](pid_t thread) {
        return !transfers_.has(thread) && trace(request_interrupt, thread) == 0;
      }) {}

std::optional<Untraced> Tracees::attach(pid_t process) {
  known_.insert(process);
  // The other events are asked for after exec, so that a failure to start needs no tracer.
  if (trace(request_seize, process, 0, PTRACE_O_TRACEEXEC) == 0) return std::nullopt;
  return Untraced::refused;
}

bool Tracees::join(pid_t thread) {
  if (trace(request_seize, thread, 0, all_events) != 0) return false;
  announce(thread);
  listener_.on_found(thread);
  return true;
}

void Tracees::stop_sampling() {
  is_sampling_ = false;
  for (const pid_t thread : known_) on_exiting(thread, {});
}

void Tracees::start_sampling(pid_t thread) {
  if (is_sampling_) samplers_.start(thread);
}

void Tracees::on_exiting(pid_t thread, const Execution& ending) {
  samplers_.finish(thread);
  listener_.on_exiting(thread, ending);
}

void Tracees::look_for_silent_end() {
  const std::optional<siginfo_t> news = silent_.empty() ? std::nullopt : peek_at_next_event();
  if (news && news->si_code != CLD_TRAPPED && silent_.contains(news->si_pid))
    on_exiting(news->si_pid, ending_of(*news));
}

void Tracees::forget(pid_t thread) {
  known_.erase(thread);
  newborn_.erase(thread);
  silent_.erase(thread);
  samplers_.forget(thread);
  steps_.forget(thread);
  transfers_.forget(thread);
}

void Tracees::announce(pid_t child) {
  known_.insert(child);
  newborn_.insert(child);
  listener_.on_birth(child);
  start_sampling(child);
}

/// The stop at its end is a large part of what a brief thread costs. A process needs it, to be looked at once more.
void Tracees::choose_events(pid_t newborn) {
  const bool is_silent = samplers_.are_threads_brief() && syscall(SYS_tgkill, newborn, newborn, 0) != 0 &&
                         errno == ESRCH && peek_at_next_event();
  if (is_silent) silent_.insert(newborn);
  trace(PTRACE_SETOPTIONS, newborn, 0, is_silent ? all_events & ~std::uintptr_t{PTRACE_O_TRACEEXIT} : all_events);
}

/// A new thread's first stop, or one that was asked for.
void Tracees::on_trap(pid_t thread) {
  if (!known_.contains(thread)) {
    early_.insert(thread);
    announce(thread);
  }
  if (newborn_.erase(thread) > 0) choose_events(thread);
  Registers registers(thread);
  resume_wait(registers);
  samplers_.on_stop(thread, registers, [&] {
    if (!transfers_.finish(thread, registers)) trace(PTRACE_CONT, thread);
  });
}

void Tracees::on_exec(pid_t process) {
  trace(PTRACE_SETOPTIONS, process, 0, all_events);
  // A thread that calls exec takes the id of its process, and brings its own clock.
  const pid_t former = event_message(process);
  if (former != process) forget(former);
  listener_.on_exec(process);
  if (former != process) listener_.on_found(process);
  start_sampling(process);
}

int Tracees::on_signal(pid_t thread, int signal) {
  Registers registers(thread);
  resume_wait(registers);
  samplers_.on_other_stop(thread);
  if (signal == SIGTRAP && steps_.is_own_trap(thread)) signal = 0;
  const auto resume = [&] { trace(PTRACE_CONT, thread, 0, static_cast<std::uintptr_t>(signal)); };
  if (signal == SIGPROF) {
    listener_.on_tick(registers.as_tick(Tick::Source::programs_timer), resume);
  } else if (!registers.call() || !is_ignored_by(thread, signal) || !transfers_.finish(thread, registers)) {
    resume();
  }
  return signal;
}

StopNews Tracees::handle_stop(pid_t thread, int wait_status) {
  const auto resume = [&] { trace(PTRACE_CONT, thread); };
  const CutTransfers::Stop transfer = transfers_.take_stop(thread, wait_status);
  if (transfer == CutTransfers::Stop::finished) samplers_.on_transfer_end(thread, Registers(thread), resume);
  if (transfer != CutTransfers::Stop::not_its_own) return {};

  const int signal = WSTOPSIG(wait_status);
  const int event = wait_status >> 16;
  if (event == 0) return {.delivered = on_signal(thread, signal)};
  if (event == event_stop && signal == SIGTRAP) {
    on_trap(thread);
    return {};
  }
  samplers_.on_other_stop(thread);
  if (event == event_stop) {
    // It must stay so until it is continued.
    trace(request_listen, thread);
    return {.is_suspended = true};
  }
  if (event == PTRACE_EVENT_EXEC) {
    on_exec(thread);
  } else if (event == PTRACE_EVENT_EXIT) {
    on_exiting(thread, ending_of(event_message(thread)));
  } else if (const pid_t child = event_message(thread); child > 0 && early_.erase(child) == 0) {
    // Its parent may end before the child has its first stop.
    announce(child);
  }
  resume();
  return {};
}

}  // namespace fprofdoctor::host

#endif
