// A stop does not show how long a thread has been in the kernel. So the tracer shares out the kernel's own count.
#pragma once

#include <algorithm>

#include "host/posix/sampling_pace.hpp"
#include "host/proc.hpp"

namespace fprofdoctor::host {

/// One thread's time in the kernel, as far as its samples have had it.
class KernelAccount {
 public:
  /// The tracer starts on the thread, and has that many seconds to make up for.
  void begin_at(const ProcessStatus& status, double owed) {
    booked_ = status.system_seconds - owed;
    faults_ = status.page_faults;
  }

  /// The kernel's part of a sample. A page fault leaves no mark in the registers, so its time goes to the next one.
  double book_sample(const ProcessStatus& status, double seconds, bool is_in_call) {
    const bool yields = samples_since_yield_ < samples_in_a_spell_of_yields;
    ++samples_since_yield_;
    const double owed = status.system_seconds - booked_;
    const double for_faults = yields ? std::min(owed, most_for_faults(status)) : owed;
    const double part = is_in_call ? seconds : std::clamp(for_faults, 0.0, seconds);
    if (!is_in_call) faults_ = status.page_faults;
    const double leeway = yields ? 4 * std::max(seconds, pace::period) : 2 * pace::period;
    booked_ = std::clamp(booked_ + part, status.system_seconds - leeway, status.system_seconds + leeway);
    return part;
  }

  /// A thread that is found in sched_yield has mostly lost its core there, so the stop is no sample. But that call has
  /// the time which neither other calls nor page faults explain.
  double book_yield(const ProcessStatus& status) {
    samples_since_yield_ = 0;
    const double part = status.system_seconds - booked_ - most_for_faults(status);
    if (part < pace::period / 2) return 0;
    booked_ += part;
    return part;
  }

 private:
  static constexpr std::uint64_t samples_in_a_spell_of_yields = 3;

  [[nodiscard]] double most_for_faults(const ProcessStatus& status) const {
    return pace::slow_page_fault * static_cast<double>(status.page_faults - std::min(faults_, status.page_faults));
  }

  double booked_ = 0;
  std::uint64_t faults_ = 0;
  std::uint64_t samples_since_yield_ = samples_in_a_spell_of_yields;
};

}  // namespace fprofdoctor::host
