#include <cmath>

#include "checks/rule.hpp"
#include "checks/shared/costs.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/gmon.hpp"

namespace fprofdoctor::checks::few_samples {

namespace {

constexpr double enough_samples = 100;

Outcome judge_recording(const Profile& recorded) {
  const double samples = std::round(cpu_seconds_of(recorded) * recorded.rate);
  if (samples >= enough_samples) return passed("there are enough samples");
  Finding finding{.severity = Severity::note,
                  .summary = "With so few samples the shares are rough",
                  .fixes = {{"Give the program work for ten seconds or more"}}};
  finding.remark_with_fix();
  return finding;
}

Outcome judge(const Facts& facts) {
  if (facts.find<RecordedRun>() != nullptr) return judge_recording(need_recording(facts));
  if (has_known_answer(facts)) return skipped("the test program is short on purpose");
  const auto* profiles = facts.find<gprof::GmonFiles>();
  const auto samples = static_cast<std::uint64_t>(std::min(yield_of(facts).samples.value.value_or(0), 1e18));
  if (samples == 0 || (profiles != nullptr && profiles->first_damaged() != nullptr))
    return skipped("there are no samples to count");
  skip_if_foreign(facts);
  const auto count = static_cast<double>(samples);
  if (count >= enough_samples) return passed(counted(samples, "sample"));
  return Finding{.severity = warning_if(samples < 20),
                 .summary = fmt::format("With {}, the percentages are rough", counted(samples, "sample")),
                 .evidence = {fmt::format(
                     "A routine that is shown at 50% could be at {:.0f}% or {:.0f}% (two standard errors).",
                     std::max(0.0, 50 - 100 / std::sqrt(count)), std::min(100.0, 50 + 100 / std::sqrt(count)))},
                 .fixes = {{fmt::format("Run about {:.0f} times as long, to bring that within 3 points",
                                        std::ceil(1100 / count))}}};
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
