#include <cmath>

#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "gprof/flat_table.hpp"
#include "gprof/model/distortion.hpp"
#include "gprof/model/prediction.hpp"
#include "gprof/real_run.hpp"

namespace fprofdoctor::checks::percent_sum {

namespace {

/// Where the points went that rounding does not explain.
Strings account_for(double missing, double rounding, const gprof::Prediction& prediction) {
  Strings lines;
  const auto points = [&](double samples) { return 100 * samples / prediction.counted; };
  const auto account = [&](double share, std::string_view where) {
    if (std::abs(share) >= 0.005) lines.push_back(fmt::format("{:.2f} points are {}.", std::abs(share), where));
  };
  account(points(prediction.before_first_symbol), "in code before the first routine that gprof knows, and get no row");
  account(points(prediction.after_last_symbol),
          "in code after the start of the last routine that gprof knows, and get no row");
  account(points(prediction.lost_to_rounding), prediction.lost_to_rounding > 0
                                                   ? "lost where gprof takes a stretch of code as narrower than it is"
                                                   : "added where gprof takes a stretch of code as wider than it is");
  const double rest =
      missing - points(prediction.before_first_symbol + prediction.after_last_symbol + prediction.lost_to_rounding);
  account(rest, std::abs(rest) <= rounding + 0.01 ? "the rounding of the printed figures"
                                                  : "not explained by gprof's known rules");
  return lines;
}

Outcome judge(const Facts& facts) {
  const auto [column, source] = column_sum(facts);
  const auto* distortion = facts.find<gprof::Distortion>();
  const double rounding = column.step / 2 * static_cast<double>(column.rows);
  // gprof's buckets are a little narrower than it thinks, which adds up to half a point in any small program.
  const double usual_excess = column.sum > 100 ? 0.5 : 0;
  const double missing = 100 - column.sum;
  if (std::abs(missing) <= rounding + usual_excess + 0.01 ||
      (has_known_answer(facts) && facts.need<gprof::Distortion>().prediction.before_first_symbol == 0)) {
    return passed(fmt::format("the percentages add up to {:.2f}", column.sum));
  }
  const double samples =
      distortion != nullptr ? distortion->prediction.counted : yield_of(facts).samples.value.value_or(100);
  Finding finding{
      .severity = warning_if(std::abs(missing) >= 5 && std::abs(missing) / 100 * samples >= 2.9),
      .summary = fmt::format("gprof's percentages add up to {:.1f}, not 100", column.sum),
      .evidence = {column.rows == 0 ? "The rounding of a row's figure can explain at most 0.005 points."
                                    : fmt::format("With {}, rounding can explain at most {:.2f} of the {:.2f} points.",
                                                  counted(column.rows, "row"), rounding, std::abs(missing))},
      .fixes = {profile_fix(), repair_fix()},
      .share = std::abs(missing) / 100};
  if (distortion == nullptr) finding.fixes.push_back(other_profiler_fix(facts));
  if (distortion != nullptr) {
    finding.evidence += account_for(missing, rounding, distortion->prediction);
  } else if (missing > 0) {
    finding.evidence.emplace_back(
        "The rest is in code for which gprof has no symbol, as after strip -x. Shared libraries and mcount are never "
        "the cause.");
  } else {
    finding.evidence.emplace_back(
        "gprof takes each stretch of code as wider than it is, which scales the rows up. No time is lost, and their "
        "order holds.");
  }
  return shown_by(source, finding);
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::local_symbols_stripped, id::misattributed_time},
          .effect = Effect::misleading_rows,
          .triage = {.explains = {{Symptom::wrong_sum, usual}},
                     .cause = "gprof leaves out the time in code for which it has no symbol, and rounds each row",
                     .test = {"Does the sum of the whole column miss 100 by more than 0.005 for each row?",
                              "If so, rounding does not explain it"},
                     .fix_for = other_profiler_fix}};
}

}  // namespace fprofdoctor::checks::percent_sum
