#include "host/posix/timetable.hpp"

#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <set>

#include "support.hpp"

namespace fprofdoctor::testing {

using host::Timetable;

TEST_CASE("a thread's looks, with their weights, add up to each half of the run, crowded or not") {
  Timetable timetable(static_cast<unsigned>(Dice(3).below(1000)));
  constexpr int threads = 400;
  for (const auto& [length, is_overcrowded] : {std::pair(2.0, true), std::pair(20.0, true), std::pair(2.0, false)}) {
    std::array<double, 2> halves{};
    double looks = 0;
    for (int thread = 0; thread < threads; ++thread) {
      for (Timetable::Slot slot; slot.due < length;) {
        if (!std::exchange(slot.is_resting, false))
          halves.at(slot.due < length / 2 ? 0 : 1) += (slot.due - slot.last_look) * slot.weight / threads;
        ++slot.looks;
        looks += 1.0 / threads;
        slot.last_look = slot.due;
        timetable.plan(slot, {.is_runnable = true, .is_overcrowded = is_overcrowded}, slot.due);
      }
    }
    for (const double half : halves) CHECK_THAT(half, Catch::Matchers::WithinRel(length / 2, 0.08));
    CHECK((looks < 0.6 * length / host::pace::period) == is_overcrowded);
  }
}

TEST_CASE("threads that have slept for long share one waking, until they wake") {
  Timetable timetable(static_cast<unsigned>(Dice(4).below(1000)));
  std::set<double> moments;
  for (int thread = 0; thread < 20; ++thread) {
    Timetable::Slot slot{.last_look = 1, .looks = 9, .looks_asleep = 30};
    timetable.plan(slot, {}, 1 + thread * 1e-4);
    moments.insert(slot.due);
    slot.looks_asleep = 0;
    timetable.plan(slot, {.is_runnable = true}, 1);
    CHECK(slot.due < 1 + 2 * host::pace::period);
  }
  CHECK(moments.size() == 1);
  CHECK(*moments.begin() > 1 + 2 * host::pace::period);
}

}  // namespace fprofdoctor::testing
