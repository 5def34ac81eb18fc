#pragma once

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
#define FPROFDOCTOR_CAN_TRACE

#include <sys/ptrace.h>
#include <sys/types.h>

#include <array>

#include "host/tracer.hpp"

namespace fprofdoctor::host {

inline long trace(int request, pid_t thread, std::uintptr_t address = 0, std::uintptr_t data = 0) {
  return ptrace(static_cast<decltype(PTRACE_CONT)>(request), thread, address, data);
}

/// Those of a stopped thread, as the kernel lays them out.
struct Registers {
  enum PlaceOnX86 : std::uint8_t {
    r10 = 7,
    rax = 10,
    rdx = 12,
    rsi = 13,
    rdi = 14,
    call_number = 15,
    rip = 16,
    rsp = 19
  };
  std::array<std::uint64_t, 40> words{};
  std::size_t bytes = 0;

  static Registers of(pid_t thread);
  void give_to(pid_t thread);

  [[nodiscard]] bool is_x86_64() const { return bytes == 27 * sizeof(std::uint64_t); }
  /// The error with which a system call is just ending, or 0. For x86-64 alone.
  [[nodiscard]] std::int64_t call_error() const;
  [[nodiscard]] Tick as_tick(pid_t thread, Tick::Source source) const;
};

/// The kernel's own error for "start the call again, unless a handler runs". Those from 512 on are all of its kind.
inline constexpr std::int64_t restart_unless_handled = 514;

}  // namespace fprofdoctor::host

#endif
