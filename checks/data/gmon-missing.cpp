#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/files.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::gmon_missing {

namespace {

Outcome judge(const Facts& facts) {
  if (facts.find<gprof::GmonFiles>() != nullptr) facts.need<record::RunRecord>();
  const auto [written, source] = yield_of(facts).written;
  if (written == Known::unknown) return skipped("no run is shown");
  if (written == Known::yes) return passed("the run wrote a profile");
  Finding finding =
      shown_by(source, {.severity = severity_of(facts, Symptom::no_file), .summary = "The run wrote no gmon.out"});
  if (has_known_answer(facts) && !facts.need<record::RunRecord>().execution.succeeded() &&
      !facts.need<binary::Image>().is_static() && !has_word(facts.setup().link_flags, "-static")) {
    finding.fixes.push_back(
        {"Link with -static, so that it needs no library at run time", {add_flag("-static", Step::link)}});
  }
  finding.fixes.push_back(
      {"Make the program end normally: gmon.out is written last, into the folder that it is in by then"});
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::runtime_library_mismatch, id::pg_ignored, id::profiling_runtime_missing, id::flag_conflict,
                     id::pg_missing, id::pg_missing_at_link, id::arc_limit, id::gmon_unwritable, id::exit_skips_profile,
                     id::timer_disturbed, id::pg_unsupported, id::gmon_elsewhere, id::kernel_module_hook,
                     id::host_not_profiled},
          .is_symptom = true};
}

}  // namespace fprofdoctor::checks::gmon_missing
