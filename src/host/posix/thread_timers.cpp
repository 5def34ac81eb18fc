#include "host/posix/thread_timers.hpp"

#include "host/posix/registers.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include <sys/syscall.h>
#include <sys/wait.h>
#include <utility>

#include <csignal>
#include <ctime>

#include "host/proc.hpp"

namespace fprofdoctor::host {

namespace {

constexpr std::uint64_t timer_mark = 0x66707264;
/// What the calls point to lies on the thread's stack, beyond the 128 bytes that its code may use unannounced.
constexpr std::uint64_t below_stack = 256;
constexpr std::uint64_t period_at = 64;
constexpr std::uint64_t id_at = 96;

/// The kernel maps some into every process, so no code need be changed.
std::uint64_t find_system_call(pid_t process) {
  for (const Mapping& mapping : code_mappings(process)) {
    if (mapping.file != "[vdso]") continue;
    const std::size_t at = read_memory(process, mapping.start, mapping.end - mapping.start).find("\x0f\x05");
    if (at != std::string::npos) return mapping.start + at;
  }
  return 0;
}

bool write_arguments(pid_t thread, std::uint64_t place) {
  constexpr std::uint64_t to_one_thread = 4;
  const std::array<std::pair<std::uint64_t, std::uint64_t>, 7> words{{{0, timer_mark},
                                                                      {8, to_one_thread << 32U | SIGURG},
                                                                      {16, thread},
                                                                      {period_at, 0},
                                                                      {period_at + 8, 10'000'000},
                                                                      {period_at + 16, 0},
                                                                      // Soon, or a short thread would never be seen.
                                                                      {period_at + 24, 100'000}}};
  return std::ranges::all_of(
      words, [&](const auto& word) { return trace(PTRACE_POKEDATA, thread, place + word.first, word.second) == 0; });
}

}  // namespace

struct ThreadTimers::Errand {
  enum class Call : std::uint8_t { delete_unused, create, set };
  Registers saved;
  Call call = Call::create;
  bool inside_call = false;

  [[nodiscard]] std::uint64_t place() const { return (saved.words[Registers::rsp] - below_stack) / 16 * 16; }
};

bool ThreadTimers::start(pid_t thread) {
  if (timers_.contains(thread)) return false;
  Errand errand{Registers::of(thread)};
  // A call that is about to start again has more state than its registers.
  if (!errand.saved.is_x86_64() || errand.saved.call_error() != 0) return false;
  const pid_t owner = process_of_thread(thread);
  timers_[thread] = {owner};
  Process& process = processes_[owner];
  if (process.system_call == 0) process.system_call = find_system_call(thread);
  if (process.system_call == 0 || !write_arguments(thread, errand.place())) return false;
  // An ended thread's timer stays, and counts against the user's limit of signals.
  if (!process.unused_timers.empty()) errand.call = Errand::Call::delete_unused;
  make_next_call(thread, *(errands_[thread] = std::make_shared<Errand>(errand)));
  return true;
}

void ThreadTimers::make_next_call(pid_t thread, Errand& errand) {
  Process& process = processes_[timers_[thread].process];
  Registers registers = errand.saved;
  const auto call = [&](std::uint64_t number, std::int64_t first, std::uint64_t second, std::uint64_t third) {
    registers.words[Registers::rip] = process.system_call;
    registers.words[Registers::call_number] = ~std::uint64_t{0};
    registers.words[Registers::rax] = number;
    registers.words[Registers::rdi] = static_cast<std::uint64_t>(first);
    registers.words[Registers::rsi] = second;
    registers.words[Registers::rdx] = third;
    registers.words[Registers::r10] = 0;
  };
  if (errand.call == Errand::Call::delete_unused) {
    call(SYS_timer_delete, process.unused_timers.back(), 0, 0);
    process.unused_timers.pop_back();
  } else if (errand.call == Errand::Call::create) {
    call(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, errand.place(), errand.place() + id_at);
  } else {
    call(SYS_timer_settime, timers_[thread].id, 0, errand.place() + period_at);
  }
  registers.give_to(thread);
  trace(PTRACE_SYSCALL, thread);
}

bool ThreadTimers::take_stop(pid_t thread, int wait_status) {
  const auto found = errands_.find(thread);
  if (found == errands_.end()) return false;
  Errand& errand = *found->second;
  const bool is_own = WSTOPSIG(wait_status) == (SIGTRAP | 0x80);
  if (is_own) errand.inside_call = !errand.inside_call;
  if (is_own && errand.inside_call) {
    trace(PTRACE_SYSCALL, thread);
    return true;
  }
  if (is_own && errand.call == Errand::Call::delete_unused) {
    errand.call = Errand::Call::create;
  } else if (is_own && errand.call == Errand::Call::create && Registers::of(thread).call_error() == 0) {
    timers_[thread].id = static_cast<std::int32_t>(trace(PTRACE_PEEKDATA, thread, errand.place() + id_at));
    errand.call = Errand::Call::set;
  } else {
    // After another thread's exec, these would be the registers of a program that is gone.
    if (wait_status >> 16 != PTRACE_EVENT_EXEC) errand.saved.give_to(thread);
    errands_.erase(found);
    if (is_own) trace(PTRACE_CONT, thread);
    if (!is_own) release(thread);
    return is_own;
  }
  make_next_call(thread, errand);
  return true;
}

bool ThreadTimers::sent_signal_to(pid_t thread) {
  siginfo_t signal{};
  trace(PTRACE_GETSIGINFO, thread, 0, reinterpret_cast<std::uintptr_t>(&signal));
  return signal.si_signo == SIGURG && signal.si_code == SI_TIMER &&
         std::cmp_equal(signal.si_value.sival_int, timer_mark);
}

void ThreadTimers::release(pid_t thread) {
  const auto timer = timers_.extract(thread);
  const auto process = timer ? processes_.find(timer.mapped().process) : processes_.end();
  if (process != processes_.end() && timer.mapped().id >= 0) process->second.unused_timers.push_back(timer.mapped().id);
}

void ThreadTimers::forget(pid_t thread) {
  errands_.erase(thread);
  release(thread);
  if (processes_.erase(thread) > 0)
    std::erase_if(timers_, [&](const auto& entry) { return entry.second.process == thread; });
}

}  // namespace fprofdoctor::host

#endif
