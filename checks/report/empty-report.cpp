#include "model/attribution.hpp"
#include "model/check.hpp"

namespace fprofdoctor::checks::empty_report {

namespace {

constexpr const char* headline = "gprof prints headings and no rows";

Outcome judge(const Facts& facts) {
  const auto* run = facts.find<GprofRun>();
  const bool printed = run != nullptr && !run->only_opened;
  if (printed && !run->execution.succeeded()) return skipped("gprof prints no report");
  const std::size_t rows = printed ? run->flat.rows.size() : facts.need<Forecast>().prediction.rows();
  if (rows > 0) return passed("the report has " + counted(rows, "row"));
  const auto& profiles = facts.need<Profiles>();
  return Finding{.confidence = printed ? Confidence::proven : Confidence::likely,
                 .summary = headline,
                 .evidence = {fmt::format("The profile holds {} and {}.", counted(profiles.samples(), "sample"),
                                          counted(profiles.arcs(), "call arc"))},
                 .fixes = {{"Read the data without gprof", {{Change::Kind::show_profile}}}}};
}

Finding from_text(const Facts& /*facts*/) {
  return {.summary = headline,
          .fixes = {{"Give the doctor the files", {run_command({"fprofdoctor", "check", "app", "gmon.out"})}}}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {"gmon-relocated", "gmon-from-library", "gmon-mismatch", "gprof-unusable", "no-samples",
                     "local-symbols-stripped", "misattributed-time"},
          .from_text = from_text};
}

}  // namespace fprofdoctor::checks::empty_report
