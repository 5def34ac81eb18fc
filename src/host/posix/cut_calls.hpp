// A stop wakes a thread as a signal does, which cuts some system calls short. Alone, the program would never see that.
#pragma once

#include "host/posix/registers.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include <map>

namespace fprofdoctor::host {

/// epoll_wait and its kind then fail only if a handler runs.
void resume_wait(Registers& registers);

/// Has a thread finish a read or a write that a stop has cut short.
class CutTransfers {
 public:
  /// Lets the thread go on, if it has one to finish.
  bool finish(pid_t thread, const Registers& registers);
  enum class Stop : std::uint8_t { not_its_own, under_way, finished };
  /// Takes each stop first. Unless it is under way, the thread still stands, with its call's result.
  Stop take_stop(pid_t thread, int wait_status);
  [[nodiscard]] bool has(pid_t thread) const { return transfers_.contains(thread); }
  [[nodiscard]] bool is_empty() const { return transfers_.empty(); }
  void forget(pid_t thread) { transfers_.erase(thread); }

 private:
  struct Transfer {
    Registers before;
    SystemCall call;
    bool is_inside = false;
  };
  std::map<pid_t, Transfer> transfers_;
};

}  // namespace fprofdoctor::host

#endif
