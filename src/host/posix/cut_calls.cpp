#include "host/posix/cut_calls.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>

#include <cerrno>
#include <utility>

namespace fprofdoctor::host {

namespace {

/// A file on disk is never cut short, and a short read of a pipe or a terminal is in their nature.
bool would_be_whole(pid_t thread, const SystemCall& call) {
  constexpr unsigned memory_devices = 1;  // /dev/zero, /dev/urandom
  struct stat file{};
  if (stat(fmt::format("/proc/{}/fd/{}", thread, call.arguments[0]).c_str(), &file) != 0) return false;
  return call.number == SYS_write ? !S_ISREG(file.st_mode)
                                  : S_ISCHR(file.st_mode) && major(file.st_rdev) == memory_devices;
}

}  // namespace

void resume_wait(Registers& registers) {
  std::optional<SystemCall> call = registers.call();
  if (!call || call->result != -EINTR || call->number == SYS_close) return;
  call->result = -SystemCall::restart_unless_handled;
  registers.leave(*call);
}

bool CutTransfers::finish(pid_t thread, const Registers& registers) {
  const std::optional<SystemCall> call = registers.call();
  if (!call || (call->number != SYS_read && call->number != SYS_write) || call->result <= 0) return false;
  const auto [file, buffer, size] = call->arguments;
  const auto done = static_cast<std::uint64_t>(call->result);
  if (done >= size || !would_be_whole(thread, *call)) return false;
  transfers_.insert_or_assign(thread, Transfer{registers, *call});
  Registers(registers).repeat({call->number, {file, buffer + done, size - done}});
  trace(PTRACE_SYSCALL, thread);
  return true;
}

CutTransfers::Stop CutTransfers::take_stop(pid_t thread, int wait_status) {
  const auto found = transfers_.find(thread);
  if (found == transfers_.end()) return Stop::not_its_own;
  Transfer& transfer = found->second;
  const bool is_own = WSTOPSIG(wait_status) == (SIGTRAP | 0x80);
  if (is_own && !std::exchange(transfer.is_inside, true)) {
    trace(PTRACE_SYSCALL, thread);
    return Stop::under_way;
  }
  if (is_own) transfer.call.result += std::max<std::int64_t>(Registers(thread).call().value_or(SystemCall()).result, 0);
  // After another thread's exec, these would be the registers of a program that is gone.
  if (wait_status >> 16 != PTRACE_EVENT_EXEC) transfer.before.leave(transfer.call);
  transfers_.erase(found);
  return is_own ? Stop::finished : Stop::not_its_own;
}

}  // namespace fprofdoctor::host

#endif
