#include "record/converter.hpp"

#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

auto about(double seconds) { return Catch::Matchers::WithinAbs(seconds, 1e-9); }

void sample(Converter& converter, int thread, std::uint32_t stack, int times) {
  for (int i = 0; i < times; ++i) converter.take(Sampled{thread, {stack}, {1, 0.01}});
}

std::vector<SampledThread> at_end(const Converter& converter, double counted = 0) {
  return converter.threads(9, [](int /*thread*/) { return 0; }, counted);
}

}  // namespace

TEST_CASE("samples are stretched to the clock only as far as chance explains") {
  Converter converter;
  for (const int process : {1, 2}) {
    converter.take(ProgramBegan{process, 0, "app"});
    sample(converter, process, 7, 100);
  }
  converter.take(ThreadEnded{1, 1, 1.1});
  converter.take(ThreadEnded{2, 1, 3});
  const std::vector<SampledThread> threads = at_end(converter, 4.6);
  CHECK_THAT(threads.at(0).costs.at({7}).seconds, about(1.1));
  CHECK(threads[0].unseen.empty());
  CHECK_THAT(threads.at(1).costs.at({7}).seconds, about(1));
  CHECK_THAT(threads[1].unseen.at(Unseen::no_samples), about(2));
  CHECK_THAT(threads[1].unseen.at(Unseen::ending), about(0.5));
}

TEST_CASE("samples are not stretched over time that is known to be missed") {
  Converter converter;
  converter.take(ProgramBegan{1, 0, "app"});
  sample(converter, 1, 7, 100);
  converter.take(Missed{1, Unseen::in_kernel, 0.2});
  converter.take(ThreadEnded{1, 1, 1.2});
  const SampledThread thread = at_end(converter).at(0);
  CHECK_THAT(thread.costs.at({7}).seconds, about(1));
  CHECK_THAT(thread.unseen.at(Unseen::in_kernel), about(0.2));
}

TEST_CASE("chance explains more where samples are rare and heavy") {
  Converter converter;
  converter.take(ProgramBegan{1, 0, "app"});
  for (int i = 0; i < 10; ++i) converter.take(Sampled{1, {7}, {1, 0.001}});
  converter.take(Sampled{1, {8}, {1, 0.09}});
  converter.take(ThreadEnded{1, 9, 0.3});
  CHECK(at_end(converter).at(0).unseen.empty());
}

TEST_CASE("time before an exec stays with the earlier program") {
  Converter converter;
  converter.take(ProgramBegan{1, 0, "driver"});
  sample(converter, 1, 0, 60);
  converter.take(ThreadEnded{1, 1, 0.6, true});
  converter.take(ProgramBegan{1, 1, "solver"});
  sample(converter, 1, 1, 30);
  converter.take(ThreadEnded{1, 2, 0.9});
  const std::vector<SampledThread> threads = at_end(converter);
  REQUIRE(threads.size() == 2);
  CHECK(threads[1].program == "solver");
  CHECK_THAT(threads[0].costs.at({0}).seconds, about(0.6));
  CHECK_THAT(threads[1].costs.at({1}).seconds, about(0.3));
}

TEST_CASE("a second look that comes late stands for the samples that await it, and for no others") {
  Converter converter;
  converter.take(ProgramBegan{1, 0, "app"});
  const Sampled cut{1, {2}, {1, 0.01}, true};
  converter.take(cut);
  sample(converter, 1, 0, 6);
  for (int i = 0; i < 3; ++i) converter.take(cut);
  converter.take(Corrected{1, {1}});
  converter.take(Corrected{1, {3}});
  converter.take(ThreadEnded{1, 1, 0.1});
  const std::map<Place, Cost> costs = at_end(converter).at(0).costs;
  CHECK(costs.at({0}).samples == 6);
  CHECK(costs.at({1}).samples == 3);
  CHECK(costs.at({2}).samples == 1);
  CHECK(!costs.contains({3}));
}

TEST_CASE("any order of events keeps every second, in a bounded number of threads") {
  Dice dice(25);
  Converter converter;
  double clocks = 0;
  for (int id = 1; id <= 6000; ++id) {
    converter.take(ProgramBegan{id, 0, id % 2 == 0 ? "even" : "odd"});
    sample(converter, id, static_cast<std::uint32_t>(dice.below(4)), static_cast<int>(dice.below(5)));
    sample(converter, id - 1, 0, 1);
    const double clock = 0.001 * static_cast<double>(1 + dice.below(200));
    for (int times = 0; times < 2; ++times) converter.take(ThreadEnded{id, 1, clock});
    clocks += clock;
  }
  const std::vector<SampledThread> threads = at_end(converter);
  CHECK(threads.size() <= 4096 + 2);
  for (const SampledThread& thread : threads) {
    for (const auto& [place, cost] : thread.costs) clocks -= cost.seconds;
    for (const auto& [reason, seconds] : thread.unseen) clocks -= seconds;
  }
  CHECK_THAT(clocks, Catch::Matchers::WithinAbs(0, 1e-6));
}

}  // namespace fprofdoctor::testing
