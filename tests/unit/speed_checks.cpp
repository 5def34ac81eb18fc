#include "example.hpp"
#include "profile/merge.hpp"

namespace fprofdoctor::testing {

TEST_CASE("a routine that one rank saw only in inlined code, or without a line, is the same routine in all ranks") {
  Profile rank{.modules = {"app"}, .functions = {{"step"}}, .names = {{0, {"step"}}}, .files = {"step.c"}};
  rank.locations = {{.function = 0, .line = Profile::Line{0, 5}}};
  profile::Merger merger;
  merger.add(rank);
  rank.inlined_copies = {{"force", "step"}};
  rank.locations = {{.function = 0, .inlined = 0, .line = Profile::Line{0, 40}, .host_line = Profile::Line{0, 6}}};
  merger.add(rank);
  rank.locations = {{.function = 0}};
  merger.add(rank);
  CHECK(profile::Merger(merger).merged().functions.size() == 1);
  rank.files = {"namesake.c"};
  rank.locations = {{.function = 0, .line = Profile::Line{0, 5}}};
  merger.add(rank);
  CHECK(profile::Merger(merger).merged().functions.size() == 2);
}

TEST_CASE("load-imbalance") {
  Example check(id::load_imbalance, Example::program);
  const auto job = std::make_shared<Profile>();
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
