#include "analysis/advice.hpp"
#include "model/check.hpp"
#include "model/code.hpp"
#include "model/probe.hpp"

namespace fprofdoctor::checks::gmon_missing {

namespace {

Outcome judge(const Facts& facts) {
  const auto& run = facts.need<Run>();
  if (!run.profiles.empty()) return passed("the run wrote " + run.profiles[0].filename().string());
  Finding finding{.summary = "The run wrote no gmon.out",
                  .evidence = Words{fmt::format("The program {}.", run.execution.how_it_ended())} +
                              first_lines(run.execution.errors, 3)};
  if (facts.on_probe() && !run.execution.succeeded() && !facts.need<Image>().is_static() &&
      !has_word(facts.setup().link_flags, "-static")) {
    finding.fixes.push_back(
        {"Link with -static, so that it needs no library at run time", {add_flag("-static", Step::link)}});
  }
  finding.fixes.push_back(
      {"Make the program end normally: gmon.out is written last, into the folder that it is in by then"});
  return finding;
}

Finding from_text(const Facts& /*facts*/) { return {.summary = "There is no gmon.out", .fixes = {watch_fix()}}; }

}  // namespace

Rule rule() {
  return {
      .judge = judge,
      .causes = {"runtime-library-mismatch", "pg-ignored", "profiling-runtime-missing", "flag-conflict", "pg-missing",
                 "pg-missing-at-link", "arc-limit", "gmon-unwritable", "exit-skips-profile", "timer-disturbed"},
      .from_text = from_text};
}

}  // namespace fprofdoctor::checks::gmon_missing
