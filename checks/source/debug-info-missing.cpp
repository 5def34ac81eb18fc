#include "binary/debug_info.hpp"
#include "binary/image.hpp"
#include "binary/link_inputs.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "checks/shared/costs.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::debug_info_missing {

namespace {

Outcome judge_recording(const Profile& recorded) {
  if (std::ranges::any_of(recorded.locations, [](const Profile::Location& place) { return place.line.has_value(); }))
    return passed("your code has line information");
  const auto lacks_information = [&](const Profile::Function& function) {
    const auto build = recorded.builds.find(function.module);
    return function.users && (build == recorded.builds.end() || build->second.compiler.empty());
  };
  if (std::ranges::none_of(recorded.functions, lacks_information)) return skipped("no line of your code has a sample");
  Finding finding{
      .severity = Severity::note,
      .summary = "The recording has no lines",
      .fixes = {{"Compile with -g to see them; it does not slow the program", {add_flag("-g", Step::compile)}}}};
  finding.remark_with_fix();
  return finding;
}

Outcome judge(const Facts& facts) {
  if (facts.find<RecordedRun>() != nullptr) return judge_recording(need_recording_with_facts(facts));
  const auto [has_lines, source] = debug_flag(facts);
  if (has_lines) return passed("your code has line information");
  if (complaint_of(facts, {Symptom::build_fails}) && !are_lines_wanted(facts)) return skipped("the build fails first");
  return shown_by(
      source, {.severity = if_lines_are_wanted(facts, Severity::error),
               .summary = are_lines_wanted(facts)
                              ? "There is no line information, so no profiler can show source lines"
                              : fmt::format("There is no line information; {} needs none, but time by source line does",
                                            facts.for_gprof() ? "gprof" : "time by routine"),
               .fixes = {debug_flag_fix(facts, "your code")},
               .reproduction = Changes{remove_flag("-g")}});
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::symbols_stripped},
          .for_any_profiler = true,
          .effect = Effect::lost_source,
          .triage = {
              .explains = {{Symptom::no_source, usual}, {Symptom::no_names, sometimes}},
              .cause = "The code was compiled without -g, so there is no line information",
              .test = {"objdump -h {app} | {grep} debug_line", "If it prints nothing, this is it"},
              .test_on = {{Platform::System::macos, {"nm -ap {app} | grep OSO", "If it prints nothing, this is it"}}},
              .fix_for = [](const Facts& facts) { return debug_flag_fix(facts, "your code"); },
              .vetoed_by = {Trait::debugger_sees_lines}}};
}

}  // namespace fprofdoctor::checks::debug_info_missing
