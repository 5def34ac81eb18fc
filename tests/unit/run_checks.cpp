#include "example.hpp"
#include "facts/optimisation.hpp"
#include "project/build_script.hpp"

namespace fprofdoctor::testing {

TEST_CASE("arc-limit") {
  Example check(id::arc_limit, Example::watched_run);
  check.is_quiet_and_needs<RunRecord>();
  check.edit<RunRecord>().execution.errors = "mcount: call graph buffer size limit exceeded";
  check.fires(Severity::error, "-static");
}

TEST_CASE("exit-skips-profile") {
  Example check(id::exit_skips_profile, Example::watched_run);
  check.is_quiet_and_needs<RunRecord>();
  check.write_no_profile();
  check.process().ending = {.ending = Execution::Ending::signalled, .code = 6, .reason = "SIGABRT"};
  check.fires(Severity::error, "called abort");
}

TEST_CASE("gmon-elsewhere") {
  Example check(id::gmon_elsewhere, Example::watched_run);
  check.is_quiet_and_needs<RunRecord>();
  check.edit<RunRecord>().written = {"results/gmon.out"};
  check.fires(Severity::warning, "changed folder");
}

TEST_CASE("gmon-overwritten") {
  Example check(id::gmon_overwritten, Example::watched_run);
  check.is_quiet_and_needs<RunRecord, GmonFiles>();
  check.edit<RunRecord>().trace.processes.push_back(
      {.id = 8, .forked = true, .ending = exited(0), .ended = 1, .directory = "/run"});
  check.is_quiet();
  check.edit<RunRecord>().trace.processes[1].wrote_profile = true;
  check.fires(Severity::warning, "It overwrote process 7");
}

TEST_CASE("gmon-unwritable") {
  Example check(id::gmon_unwritable, Example::watched_run);
  check.is_quiet_and_needs<RunRecord>();
  check.write_no_profile();
  check.edit<RunRecord>().blocked_by = Obstacle::folder;
  check.fires(Severity::error, "it is a folder");
}

TEST_CASE("profiling-overhead") {
  Example check(id::profiling_overhead, Example::watched_run);
  check.is_quiet_and_needs<Totals>();
  check.spend(0.5, Ledger::Kind::hooks);
  check.fires(Severity::warning, "25% of the CPU time");
  check.forget<Optimisation>();
  check.fires(Severity::warning, "-O2");
  check.give(BuildScript{.commands = {{.words = {"gcc", "-O3", "-c"}, .compiles = true}}});
  CHECK(check.outcome().finding.value_or(Finding()).fixes.size() == 1);
}

TEST_CASE("profiling-paused") {
  Example check(id::profiling_paused, Example::watched_run);
  check.is_quiet_and_needs<Instrumentation>();
  check.edit<Image>().imports.push_back({"moncontrol"});
  check.is_quiet();
  check.process().ticks = 50;
  check.fires(Severity::note, "covers 25%");
  check.gmon().histograms[0].filled.clear();
  check.fires(Severity::error, "nothing was sampled");
}

TEST_CASE("ranks-share-cores") {
  Example check(id::ranks_share_cores, Example::watched_run);
  auto& processes = check.edit<RunRecord>().trace.processes;
  processes = {{.rank = 0, .cores = {0}}, {.rank = 1, .cores = {0, 1}}};
  check.is_quiet_and_needs<RunRecord>();
  processes.push_back({.rank = 2, .cores = {1}});
  check.fires(Severity::warning, "3 ranks share 2 cores");
}

TEST_CASE("ticks-lost") {
  Example check(id::ticks_lost, Example::watched_run);
  check.is_quiet_and_needs<RunRecord>();
  check.process().ticks = 80;
  check.is_quiet();
  check.process().sampled_threads = 2;
  check.fires(Severity::warning, "60% of the CPU time");
}

TEST_CASE("run-too-short") {
  Example check(id::run_too_short, Example::watched_run);
  check.is_quiet_and_needs<Ledger>();
  check.edit<Ledger>().cpu = 0.05;
  check.gmon().histograms[0].filled = {{20, 5}};
  check.fires(Severity::warning, "about 200 times this run");
}

TEST_CASE("a short run is not blamed for the samples that a library took") {
  Example check(id::run_too_short, Example::watched_run);
  check.gmon().histograms[0].filled = {};
  auto& ledger = check.edit<Ledger>();
  ledger.cpu = 0.17;
  ledger.entries = {{Ledger::Kind::library, "libgfortran.so.5", 0.17, {}}};
  check.fires(Severity::note, "so there are about 17");
  // So much can be the loading of the libraries.
  ledger.cpu = ledger.entries[0].seconds = 0.05;
  check.fires(Severity::error, "so there are 0");
}

TEST_CASE("threads-distort") {
  Example check(id::threads_distort, Example::watched_run);
  check.is_quiet_and_needs<Instrumentation>();
  check.process().sampled_threads = 4;
  check.fires(Severity::note, "4 threads");
  check.spend(0.5, Ledger::Kind::hooks);
  check.fires(Severity::warning, "Counting takes 25%");
}

TEST_CASE("one heavy tick does not put the time in a library") {
  Example check(id::time_in_libraries, Example::watched_run);
  check.spend(0.25, Ledger::Kind::library, "libc.so.6");
  check.fires(Severity::warning, "shared libraries");
  check.edit<Ledger>().heaviest_tick = 0.25;
  check.is_quiet();
}

TEST_CASE("time-in-libraries") {
  Example check(id::time_in_libraries, Example::watched_run);
  check.is_quiet_and_needs<Instrumentation>();
  check.spend(1, Ledger::Kind::library, "libgfortran.so.5");
  check.fires(Severity::warning, "-static-libgfortran");
}

TEST_CASE("time-in-mpi") {
  Example check(id::time_in_mpi, Example::watched_run);
  check.edit<Image>().libraries.emplace_back("libmpi.so.40");
  check.is_quiet_and_needs<Ledger>();
  check.spend(1, Ledger::Kind::mpi);
  check.fires(Severity::warning, "50% of the CPU time");
  check.edit<RunRecord>().trace.untraced = Untraced::refused;
  check.cannot_tell();
}

TEST_CASE("time-in-page-faults") {
  Example check(id::time_in_page_faults, Example::watched_run);
  check.is_quiet_and_needs<Ledger>();
  check.edit<Ledger>().kernel_in_rows = {{"heavy", 0.5}};
  check.fires(Severity::warning, "heavy: 0.50 s");
  check.edit<Ledger>().kernel_in_rows = {{"heavy", 0.11}};
  check.fires(Severity::note, "heavy: 0.11 s");
}

TEST_CASE("time-off-cpu") {
  Example check(id::time_off_cpu, Example::watched_run);
  check.is_quiet_and_needs<Ledger>();
  check.spend(1.5, Ledger::Kind::queued);
  check.is_quiet();
  check.edit<Ledger>().entries[1].kind = Ledger::Kind::waiting;
  check.fires(Severity::warning, "75% of its running time waiting");
}

TEST_CASE("timer-disturbed") {
  Example check(id::timer_disturbed, Example::watched_run);
  check.is_quiet_and_needs<RunRecord>();
  check.process().ticks = 20;
  check.fires(Severity::warning, "rate was changed");
  check.edit<RunRecord>().trace.untraced = Untraced::refused;
  check.cannot_tell();
}

}  // namespace fprofdoctor::testing
