#include "diagnose/cures/race.hpp"
#include "diagnose/cures/results.hpp"
#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

using Verdicts = ResultChange::Kind;

ResultChange change_between(const Strings& old_runs, const Strings& new_runs) {
  Results before;
  Results after;
  for (const std::string& text : old_runs) before.add({{"the output", text}});
  for (const std::string& text : new_runs) after.add({{"the output", text}});
  return after.change_since(before);
}

/// Of 1,000 races on a machine whose runs vary by up to `noise`, those that find a gain, and those whose error covers
/// it.
std::pair<int, int> races_with(double true_gain, double noise) {
  Dice dice(7);
  const auto jitter = [&] { return 1 + noise * (static_cast<double>(dice.below(2001)) / 1000 - 1); };
  std::pair<int, int> counts;
  for (int round = 0; round < 1000; ++round) {
    Race race(Race::most_pairs_for(2));
    while (race.standing() == Race::Standing::open) race.add(2 * jitter(), 2 * (1 - true_gain) * jitter());
    const Gain gain = race.gain();
    if (race.standing() != Race::Standing::gains || gain.share() < 0.1) continue;
    ++counts.first;
    counts.second += std::abs(gain.share() - true_gain) * gain.before_seconds <= gain.error_seconds ? 1 : 0;
  }
  return counts;
}

}  // namespace

TEST_CASE("noise is seldom taken for a gain, and a real one is found within its error") {
  CHECK(races_with(0, 0.05).first == 0);
  CHECK(races_with(0, 0.2).first < 25);
  const auto [found, covered] = races_with(0.15, 0.08);
  CHECK(found > 950);
  CHECK(covered > 0.88 * found);
}

TEST_CASE("times and dates are no change in the results") {
  CHECK(change_between({"e 1.5 in 0.31", "e 1.5 in 0.32"}, {"e 1.5 in 0.11"}).kind == Verdicts::none);
  CHECK(change_between({"Elapsed time = 1.2 (s)"}, {"Elapsed time = 0.4 (s)"}).kind == Verdicts::none);
  CHECK(change_between({"built  9: 5:59\nflags:"}, {"built 10:06:01\nflags: -O3"}).kind == Verdicts::none);
  CHECK(change_between({"1.3 0.01 7", "1.4 0.01 7"}, {"0.7 0.00 7"}).kind == Verdicts::none);
}

TEST_CASE("a change in the results is told, with its size") {
  CHECK(change_between({"e= 1.2345678D+03"}, {"e= 1.2345679D+03"}).kind == Verdicts::rounding);
  CHECK(change_between({"residual 3.8e-11"}, {"residual 6.1e-11"}).kind == Verdicts::rounding);
  CHECK(change_between({"2.000-4.000 1.000"}, {"2.000-5.000 1.100"})
            .words.ends_with("0.2 of their size: in the output, -4.000 became -5.000"));
  CHECK(change_between({"1.25000 0.31", "1.25000 0.32"}, {"1.50000 0.11"}).kind == Verdicts::numbers);
  CHECK(change_between({"steps 41"}, {"steps 42"}).kind == Verdicts::numbers);
  CHECK(change_between({"PASSED"}, {"FAILED"}).kind == Verdicts::text);
  CHECK(change_between({"1\n2\n"}, {"1\n"}).kind == Verdicts::text);
  CHECK(change_between({"1\n2\n", "1\n"}, {"1\n"}).kind == Verdicts::text);
  CHECK(change_between({"error 0.5"}, {"error -nan"}).kind == Verdicts::not_a_number);
}

TEST_CASE("a number is compared as one, whatever stands around it") {
  for (const std::string form : {"E=#", "1,#,2", "a;#", "e:#", "(#,0.5)", "[#]", R"({"e":#})", "|#|", "<e>#</e>"}) {
    INFO(form);
    const auto change_to = [&](const char* number) {
      return change_between({replace_all(form, "#", "-1.2345678")}, {replace_all(form, "#", number)});
    };
    CHECK(change_to("-1.2345679").kind == Verdicts::rounding);
    CHECK(change_to("-2.5").words.ends_with("0.5 of their size: in the output, -1.2345678 became -2.5"));
    CHECK(change_to("NaN").kind == Verdicts::not_a_number);
  }
}

TEST_CASE("a time hides no result beside it, also without blanks") {
  CHECK(change_between({"time=1.2,e=5.0"}, {"time=0.4,e=5.0"}).kind == Verdicts::none);
  CHECK(change_between({"Grind time (us/z/c) = 1.2"}, {"Grind time (us/z/c) = 0.4"}).kind == Verdicts::none);
  CHECK(change_between({"time=1.2,e=5.0"}, {"time=0.4,e=7.0"}).kind == Verdicts::numbers);
  CHECK(change_between({"e=5.0,time=1.2"}, {"e=7.0,time=0.4"}).kind == Verdicts::numbers);
  CHECK(change_between({"9.19 2.84E-03", "8.90 2.84E-03"}, {"6.97 6.25E-02"}).kind == Verdicts::numbers);
}

TEST_CASE("any output is the same as itself") {
  Dice dice(27);
  for (int round = 0; round < 300; ++round) {
    const std::string text =
        dice.damaged(dice.text({"1.5", "e", "D+", "-", " ", "\n", "time", "nan", "999", ":", ".", ",", "("}, 40));
    INFO(text);
    CHECK(change_between({text, text}, {text}).kind == Verdicts::none);
    CHECK_FALSE(change_between({text}, {dice.damaged(text)}).words.empty());
  }
}

}  // namespace fprofdoctor::testing
