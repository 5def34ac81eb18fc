#include "binary/debug_info.hpp"
#include "binary/image.hpp"
#include "binary/link_inputs.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::debug_info_missing {

namespace {

Outcome judge(const Facts& facts) {
  Finding finding{.severity = if_lines_are_wanted(facts, Severity::error),
                  .summary = facts.setup().wants_lines
                                 ? "There is no line information, so no profiler can show source lines"
                                 : "There is no line information; gprof needs none, but time by source line does",
                  .fixes = {debug_flag_fix(facts, "your code")},
                  .reproduction = Changes{remove_flag("-g")}};
  if (lacks_program(facts)) {
    const Strings bare = objects_where(facts, [](const binary::LinkInput& object) { return !object.has_lines; });
    if (bare.empty()) return passed("no object lacks line information");
    finding.evidence = {fmt::format("There is none in {}.", listed(bare))};
    return finding;
  }
  const auto& info = facts.need<binary::DebugInfo>();
  if (std::ranges::any_of(info.units, [](const binary::Unit& unit) { return unit.users && unit.has_lines; }))
    return passed("your code has line information");
  if (!info.gaps.empty()) return skipped("its debug file is missing or wrong");
  if (info.units.empty() && facts.need<binary::Image>().section(".debug_line") != nullptr)
    return unknown("its debug information cannot be read");
  finding.evidence = {fmt::format("{} has no debug information for your code{}.", facts.need<binary::Image>().name(),
                                  info.units.empty() ? "" : ", only for the compiler's libraries")};
  return finding;
}

Finding from_text(const Facts& facts) {
  return {.severity = Severity::note,
          .summary = "There is no line information, so no profiler can show source lines",
          .fixes = {debug_flag_fix(facts, "your code")}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::symbols_stripped},
          .for_any_profiler = true,
          .from_text = from_text,
          .effect = Effect::lost_source};
}

}  // namespace fprofdoctor::checks::debug_info_missing
