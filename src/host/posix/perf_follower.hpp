// Follows a run where ptrace cannot be had. A small perf event on each thread tells of its children, its exec and its
// end, and keeps its clock. Nothing stands still for that.
#pragma once

#include <sys/types.h>

#include <deque>
#include <map>
#include <set>

#include "host/posix/perf_ring.hpp"
#include "host/posix/samplers.hpp"
#include "host/stopwatch.hpp"
#include "host/tracer.hpp"

namespace fprofdoctor::host {

#ifdef FPROFDOCTOR_CAN_TRACE

class PerfFollower {
 public:
  explicit PerfFollower(TraceListener& listener);
  PerfFollower(const PerfFollower&) = delete;
  PerfFollower& operator=(const PerfFollower&) = delete;
  ~PerfFollower();

  /// A child of the doctor's, before it has called exec. The caller tells of its end. False if that is refused.
  bool attach(pid_t child);
  /// A process that is under way, with its descendants. False if that is refused.
  bool join(pid_t process);
  [[nodiscard]] bool is_empty() const { return threads_.empty(); }
  /// Waits at most that long for something to happen, and tells the listener all that has.
  void attend(double seconds);
  /// Tells of the end of each thread.
  void let_go();

 private:
  /// What the listener is to hear, once the thread's program has been loaded.
  enum class Untold : std::uint8_t { birth, found, exec, exec_by_other_thread };
  struct Thread {
    std::unique_ptr<PerfRing> news;
    double clock_at_opening = 0;
    bool is_told = false;
  };

  bool open(pid_t id);
  /// With their kin. False if some cannot be followed.
  bool follow(std::deque<pid_t> waiting, Untold event);
  void search();
  void take_news();
  void note_exec(pid_t id, pid_t process);
  /// Whether there was something.
  bool drop_untold(pid_t id);
  void tell_untold();
  void end(pid_t id);

  TraceListener& listener_;
  int events_;
  Samplers samplers_;
  std::map<pid_t, Thread> threads_;
  std::vector<std::pair<pid_t, Untold>> untold_;  ///< A process stands before its threads.
  pid_t own_child_ = 0;
  std::set<pid_t> strangers_;  ///< The doctor's other children.
  Stopwatch clock_;
  double next_search_ = 0;
};

#else

struct PerfFollower {
  explicit PerfFollower(TraceListener& /*listener*/) {}
  static bool attach(pid_t /*child*/) { return false; }
  static bool join(pid_t /*process*/) { return false; }
  static bool is_empty() { return true; }
  static void attend(double /*seconds*/) {}
  static void let_go() {}
};

#endif

}  // namespace fprofdoctor::host
