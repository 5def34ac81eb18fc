#include "host/posix/timetable.hpp"

#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <set>

#include "support.hpp"

namespace fprofdoctor::testing {

using host::Timetable;

namespace {

constexpr double tick = 0.004;

struct Looks {
  std::vector<double> seconds;  ///< That each thread's looks stand for.
  std::size_t wakings = 0;
  double shortest_lead = 1;
};

/// As the tracer attends to threads that never sleep. It is `late` for each waking.
Looks looks_at(std::size_t threads, bool is_overcrowded, double length, double late) {
  Timetable timetable(static_cast<unsigned>(Dice(3).below(1000)), tick);
  std::vector<Timetable::Slot> slots(threads);
  std::vector<double> read_at(threads, -1);
  Looks looks{std::vector<double>(threads)};
  double now = 0;
  while (now < length) {
    ++looks.wakings;
    for (std::size_t i = 0; i < threads; ++i) {
      Timetable::Slot& slot = slots[i];
      if (slot.due > now) continue;
      if (slot.is_before_round) {
        read_at[i] = now;
      } else {
        looks.seconds[i] += now - std::exchange(slot.last_look, now);
        looks.shortest_lead = std::min(looks.shortest_lead, now - read_at[i]);
        ++slot.looks;
      }
      timetable.plan(slot, {.is_runnable = true, .is_overcrowded = is_overcrowded}, now);
    }
    now = std::ranges::min(slots, {}, &Timetable::Slot::due).due + late;
  }
  return looks;
}

}  // namespace

TEST_CASE("a thread's looks stand for the whole run, and a crowd's take few wakings") {
  for (const double late : {0.0, 0.01}) {
    const Looks crowded = looks_at(40, true, 10, late);
    for (const double seconds : crowded.seconds) CHECK_THAT(seconds, Catch::Matchers::WithinAbs(10, 0.2));
    CHECK(crowded.wakings < 400);
    // Otherwise the clock of a thread that runs might not have moved.
    CHECK(crowded.shortest_lead > tick);
  }
  const Looks alone = looks_at(1, false, 10, 0);
  CHECK_THAT(alone.seconds[0], Catch::Matchers::WithinAbs(10, 0.02));
  CHECK(alone.wakings > 1000);
}

TEST_CASE("threads that have slept for long share one waking, until they wake") {
  Timetable timetable(static_cast<unsigned>(Dice(4).below(1000)), tick);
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
