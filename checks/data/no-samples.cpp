#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::checks::no_samples {

namespace {

Outcome judge(const Facts& facts) {
  const auto& profiles = facts.need<gprof::GmonFiles>();
  if (profiles.first_damaged() != nullptr && profiles.samples() == 0) return skipped("the profile is damaged");
  skip_if_foreign(facts);
  const gprof::Gmon& first = profiles.files[0].gmon;
  if (profiles.samples() > 0) {
    return passed(fmt::format("{}; that the file is {} zero bytes is normal", counted(profiles.samples(), "sample"),
                              percent(static_cast<double>(first.null_bytes), static_cast<double>(first.size))));
  }
  return Finding{
      .summary = "The timer never caught the program in its own code, so gprof says \"no time accumulated\"",
      .evidence = {fmt::format("The profile has no samples, and {}. A sample is taken every {:g} s of CPU time.",
                               counted(profiles.arcs(), "call arc"), 1.0 / first.rate),
                   "The run was too short, or it spent its time waiting or in shared libraries."},
      .fixes = {{"Give the program enough work for a few seconds of computing"},
                {"If it already computes for long, let the doctor watch a run: add --run"}},
      .wants_a_run = true};
}

Finding from_text(const Facts& /*facts*/) { return {.summary = "No time was recorded", .fixes = {watch_fix()}}; }

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::timer_disturbed, id::profiling_paused, id::time_off_cpu, id::run_too_short,
                     id::time_in_libraries, id::time_in_mpi, id::profiling_overhead, id::threads_distort},
          .from_text = from_text,
          .qualifies_profile = true};
}

}  // namespace fprofdoctor::checks::no_samples
