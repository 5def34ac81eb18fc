// When the tracer looks at each thread. Moments are in seconds since the start of the run.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "host/posix/sampling_pace.hpp"
#include "host/posix/shifts.hpp"

namespace fprofdoctor::host {

class Timetable {
 public:
  /// One thread's place in it.
  struct Slot {
    double last_look = 0;
    double due = 0;
    double weight = 1;  ///< Of the next look.
    bool is_resting = false;
    unsigned looks = 0;
    unsigned looks_asleep = 0;
    Shifts shifts;
  };
  enum class Purpose : std::uint8_t {
    sample,
    opening_clock,
    choosing_way  ///< Its perf event does not see the kernel, and may have to give way to the tracer.
  };
  struct Situation {
    Purpose purpose = Purpose::sample;
    bool is_runnable = false;
    bool is_overcrowded = false;
  };

  explicit Timetable(unsigned seed) : dice_(seed) {}

  void plan(Slot& slot, const Situation& situation, double now) {
    const double longest = pace::longest_rest * (situation.is_overcrowded ? 2 : 1);
    const double mean = usual_gap(slot, situation) * std::pow(1.25, std::min(slot.looks_asleep, 32U));
    slot.weight = 1;
    if (mean >= longest) {
      // Being woken costs more than a look does, so all long sleepers share one waking.
      if (sleepers_due_ <= now) sleepers_due_ = now + gap_around(longest);
      slot.due = sleepers_due_;
      return;
    }
    // The looks that it has missed keep their places, or the next would be in step with its turns on a core.
    for (slot.due = slot.last_look; slot.due <= now;) {
      slot.last_look = slot.due;
      slot.due += gap_around(mean);
    }
    if (!situation.is_overcrowded || !situation.is_runnable || slot.looks < first_samples_when_overcrowded) return;
    const double start = slot.shifts.start_for(slot.due, dice_);
    slot.weight = slot.shifts.weight();
    slot.is_resting = start > slot.due;
    if (slot.is_resting) slot.due = std::max(slot.due, start - pace::period / 2);
  }

 private:
  static constexpr unsigned first_samples_when_overcrowded = 3;
  static constexpr double seconds_between_choices = 0.03;

  static double usual_gap(const Slot& slot, const Situation& situation) {
    if (situation.purpose == Purpose::choosing_way) return seconds_between_choices;
    if (situation.purpose == Purpose::opening_clock) return pace::first_period;
    if (slot.looks >= pace::first_samples || (situation.is_overcrowded && situation.is_runnable)) return pace::period;
    return std::ldexp(pace::first_period, static_cast<int>(std::max(slot.looks, 1U)) - 2);
  }
  double gap_around(double mean) { return mean * std::uniform_real_distribution(0.5, 1.5)(dice_); }

  std::minstd_rand dice_;
  double sleepers_due_ = 0;
};

}  // namespace fprofdoctor::host
