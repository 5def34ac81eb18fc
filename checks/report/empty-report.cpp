#include "checks/rule.hpp"
#include "gprof/gmon/gmon.hpp"
#include "gprof/model/distortion.hpp"
#include "gprof/real_run.hpp"

namespace fprofdoctor::checks::empty_report {

namespace {

constexpr const char* headline = "gprof prints headings and no rows";

Outcome judge(const Facts& facts) {
  const auto* run = facts.find<gprof::GprofRun>();
  const bool printed = run != nullptr && !run->only_opened;
  if (printed && !run->execution.succeeded()) return skipped("gprof prints no report");
  const std::size_t rows = printed ? run->flat.rows.size() : facts.need<gprof::PredictedDistortion>().prediction.rows();
  if (rows > 0) return passed("the report has " + counted(rows, "row"));
  const auto& profiles = facts.need<gprof::GmonFiles>();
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
          .causes = {id::gmon_relocated, id::gmon_from_library, id::gmon_mismatch, id::gprof_unusable, id::no_samples,
                     id::local_symbols_stripped, id::misattributed_time},
          .from_text = from_text,
          .effect = Effect::empty_report};
}

}  // namespace fprofdoctor::checks::empty_report
