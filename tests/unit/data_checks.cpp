#include "example.hpp"

namespace fprofdoctor::testing {

TEST_CASE("call-counts-garbled") {
  Example check(id::call_counts_garbled, Example::program);
  check.gmon().layout = Gmon::Layout::mingw;
  check.is_quiet_and_needs<GmonFiles>();
  check.gmon().stray_bytes[0] = 1;
  check.is_quiet();
  check.edit<GprofRun>().flat.rows[0].calls = 4294967306;
  check.fires(Severity::warning, "read as 4,294,967,306");
}

TEST_CASE("counter-overflow") {
  Example check(id::counter_overflow, Example::program);
  check.is_quiet_and_needs<GmonFiles>();
  check.gmon().histograms[0].filled[0].samples = 40000;
  check.cannot_tell();
  check.gmon().histograms[0].filled[0].samples = 65535;
  check.fires(Severity::warning, "counter is full");
}

TEST_CASE("few-samples") {
  Example check(id::few_samples, Example::program);
  check.is_quiet_and_needs<GmonFiles>();
  check.gmon().histograms[0].filled = {{20, 20}};
  check.fires(Severity::note, "20 samples");
  check.gmon().histograms[0].filled = {{20, 19}};
  check.fires(Severity::warning, "19 samples");
}

TEST_CASE("gmon-corrupt") {
  Example check(id::gmon_corrupt, Example::program);
  check.is_quiet_and_needs<GmonFiles>();
  check.gmon().damage = Damage{Damage::Kind::cut, 200, "is cut short", "the calls"};
  check.fires(Severity::error, "Keep the part that is whole");
}

TEST_CASE("gmon-from-library") {
  Example check(id::gmon_from_library, Example::program);
  check.is_quiet_and_needs<Fits>();
  check.edit<Fits>().of_file[0].kind = Fit::Kind::foreign;
  check.give(Neighbours{"solver.dll", true});
  check.fires(Severity::error, "the profile of solver.dll");
}

TEST_CASE("gmon-mismatch") {
  Example check(id::gmon_mismatch, Example::program);
  check.is_quiet_and_needs<Fits>();
  check.edit<Fits>().of_file[0].kind = Fit::Kind::foreign;
  check.give(Neighbours{"other"});
  check.fires(Severity::error, "Read it with other");
}

TEST_CASE("gmon-missing") {
  Example check(id::gmon_missing, Example::watched_run);
  check.is_quiet_and_needs<RunRecord>();
  check.write_no_profile();
  check.fires(Severity::error, "wrote no gmon.out");
}

TEST_CASE("gmon-mixed-runs") {
  Example check(id::gmon_mixed_runs, Example::program);
  check.edit<GmonFiles>().files = {{"gmon.out.1", 1100, check.gmon()}, {"gmon.out.2", 1101, check.gmon()}};
  check.is_quiet_and_needs<GmonFiles>();
  check.edit<GmonFiles>().files[1].modified = 5000;
  check.fires(Severity::warning, "2 separate runs");
}

TEST_CASE("gmon-relocated") {
  Example check(id::gmon_relocated, Example::program);
  check.is_quiet_and_needs<Fits>();
  check.edit<Fits>().of_file = {{.kind = Fit::Kind::shifted, .shift = 0x5000}};
  check.fires(Severity::error, "off by 0x5000");
}

TEST_CASE("gmon-stale") {
  Example check(id::gmon_stale, Example::program);
  check.is_quiet_and_needs<Fits>();
  check.edit<Image>().modified = 1200;
  check.fires(Severity::warning, "older than app");
}

TEST_CASE("no-samples") {
  Example check(id::no_samples, Example::program);
  check.is_quiet_and_needs<GmonFiles>();
  check.gmon().histograms[0].filled.clear();
  check.fires(Severity::error, "no time accumulated");
}

TEST_CASE("profile-mismatch") {
  Example check(id::profile_mismatch, Example::program);
  check.give(Account{.call = {{"pprof", {"--text"}, "./mesh", {"run.prof"}}}, .programs = {"build/mesh"}});
  check.is_quiet_and_needs<Account>();
  check.edit<Account>().call.value.program = "/bin/ls";
  check.fires(Severity::error, "the program that ran is build/mesh");
}

TEST_CASE("recording-incomplete") {
  Example check(id::recording_incomplete, Example::program);
  const auto recorded = std::make_shared<Profile>();
  check.give(RecordedRun{recorded});
  check.is_quiet_and_needs<RecordedRun>();
  recorded->add_row("", 30, 0);
  recorded->names[0] = {std::string(not_seen)};
  check.fires(Severity::warning, "100% of the CPU time has no samples");
}

TEST_CASE("a recording is judged for its samples, lines, sources and hooks") {
  const auto recorded =
      std::make_shared<Profile>(Profile{.run = {.command = {"app"}}, .source = Profile::Source::recording});
  const auto fires = [&](CheckId id) {
    Example check(id, Example::program);
    check.give(RecordedRun{recorded});
    return check.outcome().finding.has_value();
  };
  recorded->functions = {{.symbol = "step", .users = true}, {.symbol = "mcount", .is_hook = true}};
  recorded->locations = {{.function = 0}, {.function = 1}};
  recorded->stacks = {{0}, {1, 0}};
  recorded->samples = {{0, 0, 50}, {1, 0, 40}};
  recorded->run.absent_sources = {"step.c"};
  const std::array checks{id::few_samples, id::debug_info_missing, id::source_not_found, id::profiling_overhead};
  CHECK(std::ranges::all_of(checks, fires));
  // The first release with recordings wrote these as remarks.
  recorded->run.command = {};
  CHECK_FALSE(fires(id::debug_info_missing));
  CHECK_FALSE(fires(id::profiling_overhead));
  recorded->run = {.command = {"app"}};
  recorded->samples[0].weight = 5000;
  recorded->locations[0].line = {0, 3};
  CHECK(std::ranges::none_of(checks, fires));
}

TEST_CASE("baseline-unlike") {
  Example check(id::baseline_unlike, Example::program);
  const auto before = std::make_shared<Profile>(Profile{.run = {.command = {"old", "200"}}});
  check.give(RecordedRun{std::make_shared<Profile>(Profile{.run = {.command = {"app", "200"}}}), before});
  check.is_quiet_and_needs<RecordedRun>();
  before->run.command[1] = "600";
  check.fires(Severity::warning, "other arguments");
}

}  // namespace fprofdoctor::testing
