#include "binary/code.hpp"
#include "binary/debug_info.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::debug_info_partial {

namespace {

Outcome judge(const Facts& facts) {
  if (std::ranges::none_of(facts.need<binary::DebugInfo>().units, &binary::Unit::users))
    return skipped("none of your code has debug information");
  // The jump that stands for a folded routine has no entry of its own.
  const std::vector<std::size_t> bare = routines_where(facts, [](const binary::Routine& routine) {
    return !routine.has_debug_info && routine.range.size() > 5 && is_written_by_user(routine);
  });
  if (bare.empty()) return passed("all of your routines have debug information");
  const Strings files = files_of(facts, bare);
  const std::string what = files.empty() ? "the files that hold them" : listed(files);
  return Finding{
      .severity = if_lines_are_wanted(facts, Severity::warning),
      .summary = fmt::format("{} of yours cannot be traced to source lines", counted(bare.size(), "routine")),
      .evidence = {fmt::format("No debug information covers {}, so {} had no -g.", routine_names(facts, bare), what)},
      .fixes = {debug_flag_fix(facts, what)}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::debug_map_broken},
          .for_any_profiler = true,
          .effect = Effect::lost_source,
          .triage = {.explains = {{Symptom::no_source, sometimes}},
                     .cause = "Some of the files, or a library, were compiled without -g",
                     .test = {"Are lines shown for some routines, and for none of certain files?", "If so, this is it"},
                     .fix_for = [](const Facts& facts) { return debug_flag_fix(facts, "every file"); },
                     .vetoed_by = {Trait::debugger_sees_lines}}};
}

}  // namespace fprofdoctor::checks::debug_info_partial
