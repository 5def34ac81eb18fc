#include "model/check.hpp"
#include "model/code.hpp"
#include "model/debug_info.hpp"

namespace fprofdoctor::checks::debug_info_missing {

namespace {

Outcome judge(const Facts& facts) {
  const auto& binary = facts.need<Binary>();
  const auto has_users_lines = [](const Unit& unit) { return unit.users && unit.has_lines; };
  const auto& units = facts.need<DebugInfo>().units;
  if (std::ranges::any_of(units, has_users_lines)) return passed("your code has line information");
  const bool wanted = facts.setup().wants_lines;
  return Finding{.severity = wanted ? Severity::error : Severity::note,
                 .summary = wanted ? "There is no line information, so no profiler can show source lines"
                                   : "There is no line information; gprof needs none, but time by source line does",
                 .evidence = {fmt::format("{} has no debug information for your code{}.", binary.name(),
                                          units.empty() ? "" : ", only for the compiler's libraries")},
                 .fixes = {{"Add -g when compiling; it does not slow the program", {add_flag("-g", Step::compile)}}},
                 .reproduction = Changes{remove_flag("-g")}};
}

}  // namespace

Rule rule() { return {judge, {}}; }

}  // namespace fprofdoctor::checks::debug_info_missing
