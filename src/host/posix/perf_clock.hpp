// A thread's CPU clock as a perf event. At each period the kernel copies the thread's registers and the top of its
// stack, with no signal and no stop.
#pragma once

#include "host/posix/perf_ring.hpp"

#ifdef FPROFDOCTOR_CAN_TRACE

#include "host/posix/missed_periods.hpp"
#include "host/posix/ring_room.hpp"

namespace fprofdoctor::host {

class PerfClock {
 public:
  /// Null where the system forbids it, or has no locked memory left.
  static std::unique_ptr<PerfClock> open(pid_t thread, double period, RingRoom room, Sampling way);

  /// It becomes readable with each sample.
  [[nodiscard]] int descriptor() const { return ring_->descriptor(); }
  /// Without a privilege, a period that ends in the kernel gives no sample.
  [[nodiscard]] bool sees_kernel() const { return sees_kernel_; }
  [[nodiscard]] double period() const { return period_; }
  /// The thread's CPU time from the opening to the last sample.
  [[nodiscard]] double last_reading() const { return last_reading_; }
  void set_period(double period);
  void drain(const std::function<void(Tick)>& take);
  /// The time in the kernel since the last call, as far as no sample and no tracer will speak for it.
  double take_unplaced(bool has_ended);

 private:
  PerfClock() = default;
  [[nodiscard]] std::optional<Tick> tick_in(const PerfRing::Record& sample);
  void weigh(Tick& tick, double reading, bool in_kernel);
  void vary_period_of_faults();

  pid_t thread_ = 0;
  std::unique_ptr<PerfRing> ring_;
  bool sees_kernel_ = true;
  bool is_alone_ = false;
  bool is_outdated_ = false;
  double period_ = 0;
  double last_reading_ = 0;
  std::optional<MissedPeriods> missed_;
  std::optional<std::uint64_t> id_of_faults_;
  bool has_sampled_fault_ = false;
  bool skips_next_fault_ = false;
};

}  // namespace fprofdoctor::host

#endif
