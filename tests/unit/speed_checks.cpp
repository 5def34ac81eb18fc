#include "example.hpp"

namespace fprofdoctor::testing {

namespace {

/// A recording of two seconds, all of them on line 12 of model.f90, in the routine "step".
class Recorded {
 public:
  explicit Recorded(CheckId id) : check(id, Example::program) {
    run->modules = {"app", "libc.so.6", "libblas.so.3"};
    run->source = Profile::Source::recording;
    run->files = {"model.f90"};
    run->functions = {{.users = true}, {.users = true}};
    run->names = {{0, {.name = "step", .unit = "model.f90", .compiler = "GNU Fortran2008 12.2.0 -g -O2"}},
                  {1, {.name = "main", .unit = "model.f90"}}};
    run->locations = {{.function = 0, .line = Profile::Line{0, 12}}, {1}};
    run->stacks = {{0, 1}};
    run->parts = {{.thread = 1, .cores = {0, 1}}};
    run->samples = {{0, 0, 200}};
    run->run = {.wall_seconds = 2, .vector_bytes = 64};
    check.give(RecordedRun{run});
  }

  /// Moves the time into these routines, innermost first.
  void calls(const Strings& symbols, Profile::Index module = 1) const {
    run->stacks[0] = {};
    for (const std::string& symbol : symbols) {
      const auto function = static_cast<Profile::Index>(run->functions.size());
      run->functions.push_back({symbol, module});
      run->names[function] = {symbol};
      run->stacks[0].push_back(static_cast<Profile::Index>(run->locations.size()));
      run->locations.push_back({function});
    }
    run->stacks[0].insert(run->stacks[0].end(), {0, 1});
  }
  void compile_with(const std::string& flags) const { run->names[0].compiler = "GNU Fortran2008 12.2.0 -g " + flags; }
  [[nodiscard]] std::string pasted() const {
    const Fix fix = check.outcome().finding.value_or(Finding{.fixes = {{}}}).fixes[0];
    return fix.changes.empty() ? "" : join(fix.changes[0].words, "|");
  }

  Example check;
  std::shared_ptr<Profile> run = std::make_shared<Profile>();
};

}  // namespace

TEST_CASE("runtime-checks-on") {
  Recorded slow(id::runtime_checks_on);
  slow.compile_with("-O2 -fcheck=array-temps");
  slow.check.is_quiet_and_needs<RecordedRun>();
  slow.compile_with("-O2 -fcheck=mem,bounds");
  slow.check.fires(Severity::note, "Drop -fcheck=mem,bounds");
  slow.run->loops = {{{0}, {.vector_operations = 4}}};
  slow.check.is_quiet();
  slow.run->loops = {};
  slow.calls({"dgemm_"});
  slow.check.is_quiet();
  slow.run->names[0].compiler = "clang version 14";
  slow.check.cannot_tell();
  slow.calls({"_ZN11__gnu_debug19_Safe_iterator_base9_M_attachEv"});
  slow.check.fires(Severity::note, "-D_GLIBCXX_DEBUG");
}

TEST_CASE("hot-code-unoptimized") {
  Recorded slow(id::hot_code_unoptimized);
  slow.check.is_quiet_and_needs<RecordedRun>();
  slow.compile_with("-O2 -O0");
  slow.check.fires(Severity::note, "for model.f90");
  slow.calls({"_ZNSt6vectorIdEixEm"}, 0);
  slow.check.fires(Severity::note, "model.f90:12, in step");
  slow.calls({"exp"});
  slow.check.is_quiet();
}

TEST_CASE("vectors-unused") {
  Recorded slow(id::vectors_unused);
  slow.check.cannot_tell();
  slow.check.given_setup.tries_cures = true;
  slow.run->loops = {{{0}, {.adjacent_accesses = 2, .scalar_operations = 1}}};
  slow.check.fires(Severity::note, "one number at a time, and this processor has vectors of 64 bytes");
  slow.compile_with("-O3");
  slow.check.fires(Severity::note, "Compile with -march=native");
  slow.calls({"dgemm_"});
  slow.check.is_quiet_and_needs<RecordedRun>();
}

TEST_CASE("calls-not-inlined") {
  Recorded slow(id::calls_not_inlined);
  slow.check.given_setup.tries_cures = true;
  slow.check.is_quiet_and_needs<RecordedRun>();
  slow.run->names[1].unit = "main.f90";
  slow.check.fires(Severity::note, "-flto");
  slow.run->names[0].compiler = "GNU GIMPLE 12.2.0 -O2";
  slow.check.is_quiet();
}

TEST_CASE("strided-access") {
  Recorded slow(id::strided_access);
  slow.check.cannot_tell();
  profile::Turn& turn =
      slow.run->loops
          .emplace_back(Profile::Loop{{0}, {.instructions = 8, .turns = 100, .stride = 8000, .strided_accesses = 1}})
          .turn;
  slow.check.is_quiet_and_needs<RecordedRun>();
  turn.turns = 1000;
  slow.check.fires(Severity::note, "by 8,000 bytes, over at least 8 MB");
  const auto advice_for = [&](const char* file, const Strings& lines) {
    slow.run->files = {file};
    for (std::uint32_t i = 0; i < 4; ++i) slow.run->listing[{0, 9 + i}] = lines[i];
    return slow.pasted();
  };
  CHECK(advice_for("a.f90", {"do i = 1, n", " do j = 1, n", "  DO K = 1, n", "a(i, j, k) = 0"})
            .ends_with("! Write:|do j = 1, n|  DO K = 1, n|    do i = 1, n"));
  CHECK(advice_for("a.c", {"", "for (int x = 0; x < n; x++)", "for (size_t y = 0; y < n; y++)", "a[y * n + x] = 0;"})
            .ends_with("// Write:|for (size_t y = 0; y < n; y++)|  for (int x = 0; x < n; x++)"));
  CHECK(advice_for("a.f90", {"", "do i = 1, n", "do j = i, n", "a(i, j) = 0"}).empty());
  CHECK(advice_for("a.f90", {"do i = 1, n", "s = 0", "do j = 1, n", "a(i, j) = 0"}).empty());
  slow.check.fires(Severity::note, "the loop over i");
  turn.adjacent_accesses = 1;
  slow.check.fires(Severity::note, "blocks");
  turn.instructions = 200;
  slow.check.is_quiet();
}

TEST_CASE("allocation-in-loop") {
  Recorded slow(id::allocation_in_loop);
  slow.calls({"malloc", "_gfortran_st_write"});
  slow.check.is_quiet_and_needs<RecordedRun>();
  slow.calls({"_int_malloc", "malloc"});
  slow.check.fires(Severity::note, "-fstack-arrays");
  slow.run->source_text[{0, 12}] = "ALLOCATE (w(n))";
  CHECK(slow.pasted().empty());
  slow.calls({"_gfortran_internal_pack"});
  slow.check.fires(Severity::note, "copying sections");
  slow.run->files = {"mesh.cpp"};
  slow.calls({"malloc", "_Znwm", "_ZNSt6vectorIdE7reserveEm"});
  slow.check.fires(Severity::note, "container");
}

TEST_CASE("fresh-pages") {
  Recorded slow(id::fresh_pages);
  slow.check.is_quiet_and_needs<RecordedRun>();
  slow.run->samples[0].kernel_seconds = 1;
  slow.check.fires(Severity::note, "50% of the time is in the kernel");
  CHECK(slow.pasted().starts_with("GLIBC_TUNABLES"));
  slow.calls({"munmap", "free"});
  CHECK(slow.pasted().starts_with("MALLOC_TRIM"));
  slow.calls({"write"});
  slow.check.is_quiet();
}

TEST_CASE("fresh-pages advises keeping memory only where it is taken again, and huge pages only where it has none") {
  Recorded slow(id::fresh_pages);
  slow.run->samples[0].kernel_seconds = 1;
  const auto advice_at = [&](std::uint64_t faulted_megabytes, std::uint64_t peak_megabytes = 1000) {
    slow.run->run.paging = {faulted_megabytes << 20U, peak_megabytes << 20U};
    std::string advice;
    for (const Fix& fix : slow.check.outcome().finding.value_or(Finding()).fixes)
      advice += fix.changes.empty() ? "source" : fix.changes[0].words[0].substr(0, 5) + " ";
    return advice;
  };
  CHECK(advice_at(2000) == "GLIBC source");
  CHECK(advice_at(9000) == "MALLO GLIBC source");
  CHECK(advice_at(10) == "source");
  CHECK(advice_at(1, 20) == "MALLO source");
  slow.calls({"munmap", "free"});
  CHECK(advice_at(1000) == "GLIBC source");
  CHECK(advice_at(2000) == "MALLO GLIBC source");
  CHECK(advice_at(10) == "MALLO source");
  CHECK(advice_at(20, 20) == "MALLO GLIBC source");
}

TEST_CASE("costly-arithmetic") {
  Recorded slow(id::costly_arithmetic);
  slow.calls({"__ieee754_pow_fma", "pow@@GLIBC_2.29"});
  slow.check.is_quiet_and_needs<RecordedRun>();
  for (const char* exponent : {"3.0d0", "3.", "3.0_dp", "(3._8)", "3D0", " 3.00"}) {
    slow.run->source_text[{0, 12}] = fmt::format("y = x**{} + 1", exponent);
    CHECK(slow.pasted().ends_with("|y = x**3 + 1"));
  }
  for (const char* exponent : {"3.05d0", "3.0d-1", "3.5", "3.d01"}) {
    slow.run->source_text[{0, 12}] = fmt::format("y = x**{}", exponent);
    slow.check.is_quiet();
  }
  slow.run->files = {"a.c"};
  slow.run->source_text[{0, 12}] = "y = 1 / pow(p->x, 3.0);";
  slow.run->powers = {{0, 3}};
  CHECK(slow.pasted().ends_with("y = 1 / (p->x * p->x * p->x);"));
  slow.run->powers.push_back({0, 1.5});
  slow.check.is_quiet();
  slow.calls({"__multf3"});
  slow.check.fires(Severity::note, "quadruple");
  slow.calls({"exp"}, 0);
  slow.check.is_quiet();
  slow.run->modules[0] = "app.exe";
  slow.check.fires(Severity::note, "MinGW");
}

TEST_CASE("reference-blas") {
  Recorded slow(id::reference_blas);
  slow.calls({"dlasr_", "dsyev_"}, 2);
  slow.check.is_quiet_and_needs<RecordedRun>();
  slow.calls({"dgemm_", "dgetrf_"}, 2);
  slow.check.fires(Severity::note, "dgemm comes from libblas.so.3");
  slow.check.give(InstalledBlas{"/lib/libopenblas.so.0"});
  CHECK(slow.pasted() == "LD_PRELOAD|/lib/libopenblas.so.0");
  slow.run->builds[2].path = "/lib/openblas-pthread/libblas.so.3";
  slow.check.is_quiet();
}

TEST_CASE("formatted-io") {
  Recorded slow(id::formatted_io);
  slow.calls({"__memcpy_avx", "_gfortran_transfer_array_write"});
  slow.check.is_quiet_and_needs<RecordedRun>();
  slow.calls({"__printf_fp", "_gfortran_transfer_real_write"});
  slow.check.fires(Severity::note, "numbers into text");
  slow.run->samples[0].kernel_seconds = 2;
  slow.calls({"write", "fwrite"});
  slow.check.is_quiet();
  slow.calls({"write", "fflush"});
  slow.check.fires(Severity::note, "Flush only at the end");
}

TEST_CASE("mostly-blocked") {
  Recorded slow(id::mostly_blocked);
  slow.run->run.wall_seconds = 8;
  slow.run->waits = {{0, 0, 1, Awaited::timer}};
  slow.check.is_quiet_and_needs<RecordedRun>();
  slow.run->waits.push_back({0, 0, 5, Awaited::disk});
  slow.check.fires(Severity::note, "It waits 5.00 s for the disk, most of that at model.f90:12");
  slow.calls({"MPI_Recv"});
  slow.run->functions.back().runtime = Profile::Runtime::mpi;
  slow.check.is_quiet();
}

TEST_CASE("serial-section") {
  Recorded slow(id::serial_section);
  slow.check.cannot_tell();
  slow.run->functions.push_back({.users = true, .is_region = true});
  slow.run->names[2] = {"region"};
  slow.run->locations.push_back({2});
  slow.run->stacks.push_back({2, 1});
  slow.run->parts.push_back({.thread = 2});
  slow.run->samples.insert(slow.run->samples.end(), {{1, 0, 1000}, {1, 1, 1000}});
  slow.check.is_quiet_and_needs<RecordedRun>();
  slow.run->samples[0].weight = 3000;
  slow.check.fires(Severity::note, "more threads can save at most 25%");
}

TEST_CASE("threads-share-cores") {
  Recorded slow(id::threads_share_cores);
  slow.run->parts.push_back({.thread = 2, .queued_seconds = 1.5, .cores = {0, 1}});
  slow.run->samples.push_back({0, 1, 50});
  slow.check.is_quiet_and_needs<RecordedRun>();
  slow.run->parts[0].cores = slow.run->parts[1].cores = {3};
  slow.check.fires(Severity::note, "2 busy threads share 1 core");
  slow.run->parts[1].host = "another";
  slow.check.is_quiet();
}

TEST_CASE("load-imbalance") {
  Example check(id::load_imbalance, Example::program);
  const auto job = std::make_shared<Profile>();
  job->source = Profile::Source::recording;
  job->functions = {{.users = true}, {.users = true}, {.users = true}, {.runtime = Profile::Runtime::mpi}};
  job->names = {{0, {"model"}}, {1, {"solve"}}, {2, {"write_all"}}, {3, {"MPI_Wait"}}};
  job->locations = {{0}, {1}, {2}, {3}};
  job->stacks = {{1, 0}, {1, 2, 0}, {3, 0}};
  for (Profile::Index rank = 0; rank < 100; ++rank) {
    job->parts.push_back({.process = rank, .rank = static_cast<int>(rank), .host = fmt::format("n{}", rank / 10)});
    // Rank 0 only hands out work, and chance gives the others a little more or less.
    job->samples.push_back({rank == 0 ? 2U : 0U, rank, 500.0 + rank % 50});
  }
  check.give(RecordedRun{job});
  check.is_quiet_and_needs<RecordedRun>();
  job->samples.push_back({2, 7, 900});
  check.is_quiet();
  job->samples.push_back({1, 42, 400});
  check.fires(Severity::note,
              "Rank 42 (host n4) works for 9.42 s, and a typical rank for 5.24 s. The difference is in write_all");
  job->run = {.wall_seconds = 15, .is_finished = false};
  check.cannot_tell();
  job->run = {};
  job->samples.pop_back();
  for (Profile::Index rank = 90; rank < 100; ++rank) job->samples[rank].weight *= 2;
  check.fires(Severity::note,
              "and 7 more (host n9) work for up to 10.98 s, and a typical rank for 5.24 s. The difference is in solve");
}

}  // namespace fprofdoctor::testing
