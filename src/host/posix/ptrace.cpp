#include "host/posix/ptrace.hpp"

#include "host/posix/child.hpp"

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

namespace fprofdoctor::host {

namespace {

// Old C libraries lack these names.
constexpr int request_seize = 0x4206;
constexpr int request_listen = 0x4208;
constexpr int event_stop = 128;

long trace(int request, pid_t thread, std::uintptr_t address, std::uintptr_t data) {
  return ptrace(static_cast<decltype(PTRACE_CONT)>(request), thread, address, data);
}

std::uint64_t program_counter(pid_t thread) {
  std::array<std::uint64_t, 40> registers{};
  iovec buffer{registers.data(), sizeof registers};
  trace(PTRACE_GETREGSET, thread, NT_PRSTATUS, reinterpret_cast<std::uintptr_t>(&buffer));
#ifdef __x86_64__
  // A 32-bit program has 17 registers of 4 bytes, and eip is the thirteenth.
  return buffer.iov_len == 68 ? registers[6] & 0xffffffffU : registers[16];
#else
  return registers[32];
#endif
}

int event_message(pid_t thread) {
  unsigned long message = 0;
  trace(PTRACE_GETEVENTMSG, thread, 0, reinterpret_cast<std::uintptr_t>(&message));
  return static_cast<int>(message);
}

}  // namespace

std::optional<Untraced> start_tracing(pid_t process) {
  // The other events are asked for after exec, so that a failure to start needs no tracer.
  if (trace(request_seize, process, 0, PTRACE_O_TRACEEXEC) == 0) return std::nullopt;
  return Untraced::refused;
}

int handle_stop(pid_t thread, int wait_status, TraceListener& listener) {
  const int signal = WSTOPSIG(wait_status);
  const int event = wait_status >> 16;
  if (event == PTRACE_EVENT_EXEC) {
    trace(PTRACE_SETOPTIONS, thread, 0,
          PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE);
    listener.on_exec(thread);
  } else if (event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK || event == PTRACE_EVENT_CLONE) {
    listener.on_birth(thread, event_message(thread));
  } else if (event == PTRACE_EVENT_EXIT) {
    listener.on_exiting(thread, ending_of(event_message(thread)));
  } else if (event == 0 && signal == SIGPROF) {
    listener.on_tick(thread, program_counter(thread), [&] { trace(PTRACE_CONT, thread, 0, SIGPROF); });
    return SIGPROF;
  }
  // Stopped by Ctrl-Z, it must stay so until it is continued.
  const bool job_control = event == event_stop && signal != SIGTRAP;
  const int delivered = event == 0 ? signal : 0;
  trace(job_control ? request_listen : static_cast<int>(PTRACE_CONT), thread, 0,
        static_cast<std::uintptr_t>(delivered));
  return delivered;
}

}  // namespace fprofdoctor::host

#else

namespace fprofdoctor::host {

std::optional<Untraced> start_tracing(pid_t /*process*/) { return Untraced::unsupported_system; }
int handle_stop(pid_t /*thread*/, int /*wait_status*/, TraceListener& /*listener*/) { return 0; }

}  // namespace fprofdoctor::host

#endif
