// Without a privilege, a period that ends in the kernel gives no sample. If the thread cannot be stopped either, only
// samples of its page faults can place that time. The next sample of the clock must not: it may be in another routine.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "host/posix/sampling_pace.hpp"

namespace fprofdoctor::host {

/// A reading is the thread's CPU time in seconds.
class MissedPeriods {
 public:
  explicit MissedPeriods(double period) : period_(period) {}

  /// The kernel starts the period anew, somewhere within the old one.
  void set_period(double period) { slack_ += std::exchange(period_, period); }
  /// The ring had no room for some samples, so the next gap tells nothing about the kernel.
  void note_loss() { has_lost_ = true; }

  /// These two return the CPU time that the sample stands for.
  double take_clock_sample(double reading) {
    book_periods(reading - period_ / 2);
    slack_ = 0;
    has_lost_ = false;
    return reading - std::exchange(booked_until_, reading);
  }
  double take_fault_sample(double reading, std::uint64_t faults) {
    book_periods(reading);
    const auto new_faults = static_cast<double>(faults - std::exchange(faults_, faults));
    const double part = std::min(missed_, new_faults * pace::slow_page_fault);
    missed_ -= part;
    return part;
  }

  /// The time in the kernel that no sample will get.
  double take_unplaced() {
    const double unplaced = std::max(0.0, missed_ - kept_for_faults);
    missed_ -= unplaced;
    return unplaced;
  }
  double take_rest(double last_reading) {
    book_periods(last_reading);
    return std::exchange(missed_, 0);
  }

 private:
  static constexpr double kept_for_faults = 3 * pace::period;

  void book_periods(double reading) {
    const double whole = period_ * std::floor((reading - booked_until_ - slack_) / period_);
    if (has_lost_ || whole <= 0) return;
    booked_until_ += whole;
    missed_ += whole;
  }

  double period_;
  double slack_ = 0;
  double booked_until_ = 0;
  double missed_ = 0;
  std::uint64_t faults_ = 0;
  bool has_lost_ = false;
};

}  // namespace fprofdoctor::host
