#include "host/posix/missed_periods.hpp"

#include <catch2/catch_get_random_seed.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <random>

#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

auto just(double seconds) { return Catch::Matchers::WithinAbs(seconds, 1e-9); }

}  // namespace

TEST_CASE("a sample after a long system call stands for one period") {
  host::MissedPeriods missed(0.01);
  CHECK_THAT(missed.take_clock_sample(0.0101), just(0.0101));
  CHECK_THAT(missed.take_clock_sample(0.51), just(0.0099));
  const double early = missed.take_unplaced();
  CHECK(early > 0.45);
  CHECK_THAT(early + missed.take_rest(0.735), just(0.49 + 0.22));
}

TEST_CASE("page faults get missed periods, as far as they can have cost them") {
  host::MissedPeriods missed(0.01);
  CHECK(missed.take_fault_sample(0.004, 2000) == 0);
  CHECK_THAT(missed.take_fault_sample(0.012, 6000), just(0.01));
  CHECK(missed.take_fault_sample(1, 7000) < 0.0031);
}

TEST_CASE("neither lost samples nor a change of pace are time in the kernel") {
  host::MissedPeriods missed(0.008);
  missed.set_period(0.01);
  CHECK_THAT(missed.take_clock_sample(0.017), just(0.017));
  missed.note_loss();
  CHECK_THAT(missed.take_clock_sample(0.057), just(0.04));
  CHECK(missed.take_rest(0.06) == 0);
}

TEST_CASE("samples and missed periods add up to the clock") {
  std::minstd_rand dice(Catch::getSeed());
  host::MissedPeriods missed(0.01);
  double sum = 0;
  for (int period = 1; period <= 3000; ++period) {
    if (dice() % 3 == 0)
      sum += missed.take_fault_sample(0.01 * period - 0.004, 2000 * static_cast<std::uint64_t>(period));
    if (dice() % 4 == 0) sum += missed.take_clock_sample(0.01 * period);
    sum += missed.take_unplaced();
  }
  CHECK_THAT(sum + missed.take_rest(30.005), just(30));
}

}  // namespace fprofdoctor::testing
