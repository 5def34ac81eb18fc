#pragma once

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
#define FPROFDOCTOR_CAN_TRACE

#include <sys/ptrace.h>
#include <sys/types.h>
#include <sys/user.h>

#include <span>

#include "host/tracer.hpp"

namespace fprofdoctor::host {

inline long trace(int request, pid_t thread, std::uintptr_t address = 0, std::uintptr_t data = 0) {
  return ptrace(static_cast<decltype(PTRACE_CONT)>(request), thread, address, data);
}

/// The system call that a stopped thread is just leaving.
struct SystemCall {
  std::int64_t number = 0;
  std::array<std::uint64_t, 3> arguments{};
  std::int64_t result = 0;  ///< An error is negative.

  /// The kernel's own errors for "start the call again" are those from here on.
  static constexpr std::int64_t first_restart = 512;
  static constexpr std::int64_t restart_unless_handled = 514;
};

/// Those of a stopped thread.
class Registers {
 public:
  explicit Registers(pid_t thread);

  /// Known for 64-bit x86 alone.
  [[nodiscard]] std::optional<SystemCall> call() const;
  /// The thread finds this result and these arguments when it goes on.
  void leave(const SystemCall& call);
  /// The thread makes the call once more, with these arguments.
  void repeat(const SystemCall& call);
  [[nodiscard]] Tick as_tick(Tick::Source source) const;

 private:
  [[nodiscard]] bool is_native() const { return size_ == sizeof values_; }

  pid_t thread_;
  user_regs_struct values_{};
  std::size_t size_ = 0;
};

/// The registers that a perf event is to sample, and the tick from their values.
extern const std::uint64_t sampled_registers;
Tick tick_of_sampled(std::span<const std::uint64_t> values, bool is_32_bit);

}  // namespace fprofdoctor::host

#endif
