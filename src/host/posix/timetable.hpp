// When the tracer looks at each thread. Moments are in seconds since the start of the run.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "host/posix/sampling_pace.hpp"

namespace fprofdoctor::host {

class Timetable {
 public:
  /// One thread's place in it.
  struct Slot {
    double last_look = 0;
    double due = 0;
    bool is_before_round = false;  ///< What is due is only a reading of its clocks, and no look.
    unsigned looks = 0;
    unsigned looks_asleep = 0;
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

  /// The kernel brings a running thread's clock up to date once in a `tick`.
  Timetable(unsigned seed, double tick) : dice_(seed), lead_(1.1 * tick) {}

  void plan(Slot& slot, const Situation& situation, double now) {
    const double longest = pace::longest_rest * (situation.is_overcrowded ? 2 : 1);
    const double mean = usual_gap(slot, situation) * std::pow(1.25, std::min(slot.looks_asleep, 32U));
    const bool has_been_read = std::exchange(slot.is_before_round, false);
    if (has_been_read) {
      slot.due = round_ = std::max(round_, now + lead_);
    } else if (mean >= longest) {
      // Being woken costs more than a look does, so all long sleepers share one waking.
      if (sleepers_due_ <= now) sleepers_due_ = now + gap_around(longest);
      slot.due = sleepers_due_;
    } else if (situation.is_overcrowded && slot.looks >= first_samples_when_overcrowded) {
      join_round(slot, now);
    } else {
      // The looks that it has missed keep their places, or the next would be in step with its turns on a core.
      for (slot.due = slot.last_look; slot.due <= now;) {
        slot.last_look = slot.due;
        slot.due += gap_around(mean);
      }
      if (situation.is_overcrowded) slot.due = std::ceil(slot.due / shared_waking) * shared_waking;
    }
  }

 private:
  static constexpr unsigned first_samples_when_overcrowded = 3;
  static constexpr double shared_waking = pace::period / 2;
  static constexpr double seconds_between_choices = 0.03;

  /// With many more threads than cores, most stops would find a thread in the queue. So all are looked at in rounds,
  /// which are rare. Their clocks are read just before, and one whose clock has not moved since needs no stop.
  void join_round(Slot& slot, double now) {
    // Their pace is even. Each thread's few samples are scaled to its clock, so a closer stretch would gain on the
    // rest.
    if (round_ <= now) last_round_ = std::exchange(round_, now + gap_around(pace::longest_rest));
    slot.last_look = std::max(slot.last_look, last_round_);
    slot.is_before_round = now < round_ - lead_;
    slot.due = slot.is_before_round ? round_ - lead_ : round_;
  }

  static double usual_gap(const Slot& slot, const Situation& situation) {
    if (situation.purpose == Purpose::choosing_way) return seconds_between_choices;
    if (situation.purpose == Purpose::opening_clock) return pace::first_period;
    if (slot.looks >= pace::first_samples || (situation.is_overcrowded && situation.is_runnable)) return pace::period;
    return std::ldexp(pace::first_period, static_cast<int>(std::max(slot.looks, 1U)) - 2);
  }
  double gap_around(double mean) { return mean * std::uniform_real_distribution(0.5, 1.5)(dice_); }

  std::minstd_rand dice_;
  double lead_;
  double round_ = 0;
  double last_round_ = 0;
  double sleepers_due_ = 0;
};

}  // namespace fprofdoctor::host
