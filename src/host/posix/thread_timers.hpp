// A program without -pg has no timer, and no process can set one on another's threads. So the tracer has each thread
// make the system calls itself, and then puts its registers back. The timer counts the thread's own CPU time, and ends
// with exec. Its signal is SIGURG, which the tracer drops, and which a program ignores if the doctor should die.
#pragma once

#include <sys/types.h>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace fprofdoctor::host {

class ThreadTimers {
 public:
  /// For a stopped thread, which then runs. False if it has a timer or cannot get one now, and still stands.
  bool start(pid_t thread);
  /// Takes each stop first. False if the stop is not its own; the thread's registers are then as they were.
  bool take_stop(pid_t thread, int wait_status);
  /// For a thread that is stopped by a signal.
  static bool sent_signal_to(pid_t thread);
  /// It has ended, or has called exec.
  void forget(pid_t thread);

 private:
  struct Errand;
  struct Timer {
    pid_t process = 0;
    std::int64_t id = -1;
  };
  struct Process {
    std::uint64_t system_call = 0;  ///< The address of such an instruction.
    std::vector<std::int64_t> unused_timers;
  };

  void make_next_call(pid_t thread, Errand& errand);
  void release(pid_t thread);

  std::map<pid_t, std::shared_ptr<Errand>> errands_;
  std::map<pid_t, Timer> timers_;
  std::map<pid_t, Process> processes_;
};

}  // namespace fprofdoctor::host
