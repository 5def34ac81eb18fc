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

Outcome judge(const Facts& facts) {
  const auto& distortion = facts.need<gprof::Distortion>();
  const gprof::Prediction& prediction = distortion.prediction;
  const gprof::FlatTable* printed = distortion.confirmed ? &facts.need<gprof::GprofRun>().flat : nullptr;
  const std::size_t rows = printed != nullptr ? printed->rows.size() : prediction.rows();
  if (prediction.counted <= 0 || rows == 0) return skipped("there is no time to add up");

  const double sum = printed != nullptr ? printed->percent_sum() : prediction.percent_sum();
  const double rounding = 0.005 * static_cast<double>(rows);
  // gprof's buckets are a little narrower than it thinks, which adds up to half a point in any small program.
  const double usual_excess = sum > 100 ? 0.5 : 0;
  const double missing = 100 - sum;
  const auto points = [&](double samples) { return 100 * samples / prediction.counted; };
  const double explained =
      points(prediction.before_first_symbol + prediction.after_last_symbol + prediction.lost_to_rounding);
  if (std::abs(missing) <= rounding + usual_excess + 0.01 ||
      (has_known_answer(facts) && prediction.before_first_symbol == 0)) {
    return passed(fmt::format("the percentages add up to {:.2f}", sum));
  }

  Finding finding{.severity = warning_if(std::abs(missing) >= 5 && std::abs(missing) / 100 * prediction.counted >= 2.9),
                  .confidence = confidence_of(distortion),
                  .summary = fmt::format("gprof's percentages add up to {:.1f}, not 100", sum),
                  .evidence = {fmt::format("With {}, rounding can explain at most {:.2f} of the {:.2f} points.",
                                           counted(rows, "row"), rounding, std::abs(missing))},
                  .fixes = {profile_fix(), repair_fix()},
                  .share = std::abs(missing) / 100};
  const auto account = [&](double share, std::string_view where) {
    if (std::abs(share) >= 0.005)
      finding.evidence.push_back(fmt::format("{:.2f} points are {}.", std::abs(share), where));
  };
  account(points(prediction.before_first_symbol), "in code before the first routine that gprof knows, and get no row");
  account(points(prediction.after_last_symbol),
          "in code after the start of the last routine that gprof knows, and get no row");
  account(points(prediction.lost_to_rounding), prediction.lost_to_rounding > 0
                                                   ? "lost where gprof takes a stretch of code as narrower than it is"
                                                   : "added where gprof takes a stretch of code as wider than it is");
  account(missing - explained, std::abs(missing - explained) <= rounding + 0.01
                                   ? "the rounding of the printed figures"
                                   : "not explained by gprof's known rules");
  return finding;
}

Finding from_text(const Facts& /*facts*/) {
  return {.severity = Severity::warning,
          .summary = "gprof's percentages miss 100 by more than rounding can explain",
          .fixes = {profile_fix()}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::local_symbols_stripped, id::misattributed_time},
          .from_text = from_text,
          .effect = Effect::misleading_rows};
}

}  // namespace fprofdoctor::checks::percent_sum
