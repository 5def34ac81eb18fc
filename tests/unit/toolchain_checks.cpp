#include "example.hpp"

namespace fprofdoctor::testing {

TEST_CASE("compiler-broken") {
  Example check(id::compiler_broken, Example::probe);
  check.is_quiet_and_needs<BuildFault>();
  check.edit<BuildFault>() = {BuildFault::Cause::compiler, {}, {.compiles = {exited(1, "cannot execute cc1")}}};
  check.fires(Severity::error, "cannot execute cc1");
  check.edit<Compiler>().no_answer = exited(1);
  check.fires(Severity::error, "does not even say");
}

TEST_CASE("compiler-missing") {
  Example check(id::compiler_missing, Example::probe);
  check.is_quiet_and_needs<CompilerChoice>();
  check.edit<CompilerChoice>() = {{"ifort"}, "FC"};
  check.fires(Severity::error, "FC asks for it");
}

TEST_CASE("compiler-shadowed") {
  Example check(id::compiler_shadowed, Example::probe);
  check.is_quiet_and_needs<ShadowedCompilers>();
  check.edit<ShadowedCompilers>().compilers = {{{.command = {"gcc"}, .path = "/opt/bin/gcc"}}};
  check.fires(Severity::note, "first on PATH");
}

TEST_CASE("gprof-missing") {
  Example check(id::gprof_missing, Example::program);
  check.is_quiet_and_needs<GprofChoice>();
  check.edit<GprofChoice>().path.reset();
  check.fires(Severity::error, "binutils");
}

TEST_CASE("gprof-unusable") {
  Example check(id::gprof_unusable, Example::program);
  check.is_quiet_and_needs<GprofRun>();
  check.edit<GprofFailure>().what = "prints no table";
  check.fires(Severity::error, "prints no table");
}

TEST_CASE("pg-ignored") {
  Example check(id::pg_ignored, Example::probe);
  check.is_quiet_and_needs<Instrumentation>();
  check.edit<BuildFault>() = {BuildFault::Cause::pg, {}, check.edit<Build>()};
  check.edit<Instrumentation>().compiled = Known::no;
  check.fires(Severity::error, "times are right");
}

TEST_CASE("pg-unsupported") {
  Example check(id::pg_unsupported, Example::probe);
  check.is_quiet_and_needs<BuildFault>();
  check.edit<BuildFault>() = {BuildFault::Cause::pg, {}, {.compiles = {exited(1, "unknown argument: '-pg'")}}};
  check.fires(Severity::error, "unknown argument");
}

TEST_CASE("probe-mismatch") {
  Example check(id::probe_mismatch, Example::probe);
  check.routine(Example::heavy).symbol = "probe_heavy";
  check.edit<Totals>().calls[Example::heavy] = 12;
  check.is_quiet_and_needs<Totals>();
  check.edit<Totals>().calls[Example::heavy] = 13;
  check.fires(Severity::warning, "called 12 times, and gmon.out says 13");
}

TEST_CASE("profiler-unusable") {
  Example check(id::profiler_unusable, Example::probe);
  check.give(ProfilerTrial{.name = "perf", .result = ProfilerTrial::Result::passed, .evidence = {"seen"}});
  check.is_quiet_and_needs<ProfilerTrial>();
  check.edit<ProfilerTrial>().result = ProfilerTrial::Result::refused;
  check.edit<ProfilerTrial>().is_forbidden = true;
  check.fires(Severity::error, "administrator");
}

TEST_CASE("profiling-runtime-missing") {
  Example check(id::profiling_runtime_missing, Example::program);
  check.is_quiet_and_needs<Instrumentation>();
  check.edit<Instrumentation>().linked = Known::no;
  check.cannot_tell();
  check.edit<Image>().loader.interpreter = "/lib/ld-musl-x86_64.so.1";
  check.fires(Severity::error, "ld-musl");
}

TEST_CASE("runtime-library-mismatch") {
  Example check(id::runtime_library_mismatch, Example::program);
  check.edit<Fits>().of_file[0].kind = Fit::Kind::foreign;
  check.is_quiet_and_needs<LibrarySearch>();
  check.edit<LibrarySearch>().faults = {{"libk.so", "app"}};
  check.fires(Severity::note, "on this machine");
  check.edit<Fits>().of_file[0].kind = Fit::Kind::exact;
  check.is_quiet();
  Example watched(id::runtime_library_mismatch, Example::watched_run);
  watched.write_no_profile();
  watched.edit<RunRecord>().execution = exited(127);
  watched.edit<Fits>().of_file[0].kind = Fit::Kind::foreign;
  watched.edit<LibrarySearch>().faults = {{"libk.so", "app"}};
  watched.fires(Severity::error, "libk.so is not found");
}

TEST_CASE("system-working-directory") {
  Example check(id::system_working_directory, Example::program);
  check.give(System{.kind = System::Kind::windows, .working_directory = "C:/work", .windows_folder = "C:/Windows"});
  check.is_quiet_and_needs<System>();
  check.edit<System>().working_directory = "C:/WINDOWS/System32";
  check.fires(Severity::note, "administrator");
}

TEST_CASE("toolchain-mixed") {
  Example check(id::toolchain_mixed, Example::probe);
  check.is_quiet_and_needs<OwnTools>();
  check.edit<Linker>().installation = "/opt/conda";
  check.fires(Severity::note, "the linker from another");
}

TEST_CASE("sprof-unusable") {
  Example check(id::sprof_unusable, Example::program);
  check.give(Account{.profiler = "sprof", .call = {{.tool = "sprof"}}});
  check.is_quiet_and_needs<Account>();
  check.edit<Account>().messages = {{{Message::Kind::sprof_asserts}, {Confidence::likely, {"RT_CONSISTENT"}}}};
  check.fires(Severity::error, "with perf");
}

}  // namespace fprofdoctor::testing
