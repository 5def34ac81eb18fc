#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::gmon_missing {

namespace {

Outcome judge(const Facts& facts) {
  const auto& run = facts.need<record::RunRecord>();
  if (!run.profiles.empty()) return passed("the run wrote " + run.profiles[0].filename().string());
  Finding finding{.summary = "The run wrote no gmon.out",
                  .evidence = Strings{fmt::format("The program {}.", run.execution.how_it_ended())} +
                              first_lines(run.execution.errors, 3)};
  if (has_known_answer(facts) && !run.execution.succeeded() && !facts.need<binary::Image>().is_static() &&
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
  return {.judge = judge,
          .causes = {id::runtime_library_mismatch, id::pg_ignored, id::profiling_runtime_missing, id::flag_conflict,
                     id::pg_missing, id::pg_missing_at_link, id::arc_limit, id::gmon_unwritable, id::exit_skips_profile,
                     id::timer_disturbed},
          .from_text = from_text};
}

}  // namespace fprofdoctor::checks::gmon_missing
