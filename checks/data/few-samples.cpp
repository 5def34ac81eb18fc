#include <cmath>

#include "checks/rule.hpp"
#include "checks/shared/costs.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::checks::few_samples {

namespace {

Outcome judge_count(std::uint64_t samples, Severity severity) {
  if (samples >= 100) return passed(counted(samples, "sample"));
  const auto count = static_cast<double>(samples);
  return Finding{.severity = severity,
                 .summary = fmt::format("With {}, the percentages are rough", counted(samples, "sample")),
                 .evidence = {fmt::format(
                     "A routine that is shown at 50% could be at {:.0f}% or {:.0f}% (two standard errors).",
                     std::max(0.0, 50 - 100 / std::sqrt(count)), std::min(100.0, 50 + 100 / std::sqrt(count)))},
                 .fixes = {{fmt::format("Run about {:.0f} times as long, to bring that within 3 points",
                                        std::ceil(1100 / count))}}};
}

/// Its report shows each error, and says this at its foot. So it is no more than a note, with no remark.
Outcome judge_recording(const Profile& recorded) {
  const auto samples = static_cast<std::uint64_t>(std::round(cpu_seconds_of(recorded) * recorded.rate));
  if (samples == 0) return skipped("there are no samples to count");
  Outcome outcome = judge_count(samples, Severity::note);
  if (outcome.finding) outcome.finding->profile_remark = "";
  return outcome;
}

Outcome judge(const Facts& facts) {
  if (facts.find<RecordedRun>() != nullptr) return judge_recording(need_recording(facts));
  if (has_known_answer(facts)) return skipped("the test program is short on purpose");
  const auto* profiles = facts.find<gprof::GmonFiles>();
  const auto samples = static_cast<std::uint64_t>(std::min(yield_of(facts).samples.value.value_or(0), 1e18));
  if (samples == 0 || (profiles != nullptr && profiles->first_damaged() != nullptr))
    return skipped("there are no samples to count");
  skip_if_foreign(facts);
  return judge_count(samples, warning_if(samples < 20));
}

}  // namespace

Rule rule() {
  return {
      .judge = judge,
      .causes = {id::code_outside_range, id::timer_disturbed, id::profiling_paused, id::ticks_lost, id::time_off_cpu,
                 id::run_too_short, id::time_in_libraries, id::time_in_mpi, id::profiling_overhead},
      .qualifies_profile = true,
      .bears_on_top_rows = true};
}

}  // namespace fprofdoctor::checks::few_samples
