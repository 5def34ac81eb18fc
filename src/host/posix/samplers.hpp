// Each thread is sampled by a perf event where it can have one. Otherwise the tracer stops it at random moments, which
// needs no timer in the program, no signal and no system call of its own.
#pragma once

#include "host/posix/registers.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include <future>
#include <map>
#include <random>
#include <set>

#include "host/posix/fault_count.hpp"
#include "host/posix/kernel_account.hpp"
#include "host/posix/own_core.hpp"
#include "host/posix/perf_clock.hpp"
#include "host/posix/single_steps.hpp"
#include "host/posix/timetable.hpp"
#include "host/proc.hpp"
#include "host/stopwatch.hpp"

namespace fprofdoctor::host {

class Samplers {
 public:
  /// Without `steps`, no thread is ever moved by single steps.
  Samplers(TraceListener& listener, SingleSteps* steps, std::function<bool(pid_t)> interrupt);
  /// With perf events alone. A wait also ends when the descriptor `news` becomes readable.
  Samplers(TraceListener& listener, int news);
  Samplers(const Samplers&) = delete;
  Samplers& operator=(const Samplers&) = delete;
  ~Samplers();

  void start(pid_t id);
  /// Hands on the samples that are left, and ends.
  void finish(pid_t id);
  void forget(pid_t id);
  /// Whether the last threads have all ended before their first sample.
  [[nodiscard]] bool are_threads_brief() const { return unsampled_in_a_row_ >= 32; }

  /// Waits at most that long, or until the doctor is woken. Then takes the perf events' samples, and interrupts the
  /// threads that are due.
  void attend(double seconds);
  /// A thread that was interrupted now stands. It goes on by `resume`, which is called once.
  void on_stop(pid_t id, const Registers& registers, const std::function<void()>& resume);
  /// Any other stop takes the place of one that was asked for.
  void on_other_stop(pid_t id);
  /// It has finished a long transfer, during which it could not be interrupted.
  void on_transfer_end(pid_t id, const Registers& registers, const std::function<void()>& resume);

 private:
  struct Request {
    Tick::Source source = Tick::Source::sample;
    double asked_at = 0;
    double seconds = 0;
    ThreadTimes times;
    ProcessStatus status;
    bool is_for_steps_alone = false;
  };
  struct Thread {
    std::unique_ptr<PerfClock> clock;
    bool awaits_clock = false;    ///< Until its first look, since opening one takes longer than a brief thread lives.
    bool is_interrupted = false;  ///< It has no perf event, or one that misses much of its time.
    Timetable::Slot slot;
    ThreadTimes times_seen;
    std::optional<unsigned> core;  ///< If it was runnable at the last look.
    std::optional<Request> request;
    ProcessStatus status;  ///< At the last sample, or the last choice of the way.
    double running_at_stop = 0;
    KernelAccount kernel;
    FaultCount faults;
  };

  [[nodiscard]] bool is_alone() const { return way_ == Sampling::perf_events_alone; }
  bool are_clocks_prompt();
  void start(pid_t id, bool awaits_clock);
  std::unique_ptr<PerfClock> open_clock(pid_t id);
  void drain(pid_t id, Thread& thread);
  void tell_unplaced(pid_t id, Thread& thread, bool has_ended);
  void drain_all(bool waits);
  [[nodiscard]] bool is_likely_without_core(const Thread& thread) const;
  ProcessStatus note_state(pid_t id, Thread& thread);
  void read_before_round(pid_t id, Thread& thread, double now);
  void look_at(pid_t id, Thread& thread, double now);
  void schedule(pid_t id, Thread& thread, double now);
  std::optional<Request> take_request(pid_t id);
  [[nodiscard]] bool wants_steps(const Tick& tick) const { return steps_ != nullptr && listener_.wants_steps(tick); }
  void note_core(Thread& thread, std::optional<unsigned> core);
  void wait_beside_next();
  void keep_core_busy_for_steps(pid_t id);
  [[nodiscard]] bool is_overcrowded() const { return runnable_ > 2 * own_core_.choices(); }

  TraceListener& listener_;
  SingleSteps* steps_;
  std::function<bool(pid_t)> interrupt_;
  Sampling way_ = Sampling::perf_events;
  int news_ = -1;
  int events_;
  int alarm_;
  double alarm_at_ = 0;
  std::optional<MoreDescriptors> more_descriptors_;  ///< Only once the program has been forked.
  Stopwatch clock_;
  std::minstd_rand dice_{std::random_device()()};
  Timetable timetable_;
  std::map<pid_t, Thread> threads_;
  std::set<std::pair<double, pid_t>> due_;
  OwnCore own_core_;
  pid_t to_be_stepped_ = 0;  ///< The doctor stays on its core until it has stopped.
  std::size_t runnable_ = 0;
  std::size_t clocks_ = 0;
  std::size_t unsampled_in_a_row_ = 0;
  double largest_batch_ = 0;  ///< The CPU time of one thread's samples, when they were last taken.
  double urgent_until_ = 0;
  double last_request_ = 0;  ///< Until it is answered.
  std::future<std::unique_ptr<PerfClock>> first_clock_;
  bool has_prompt_clocks_ = false;
  bool has_had_clock_ = false;
};

}  // namespace fprofdoctor::host

#endif
