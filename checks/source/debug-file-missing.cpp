#include "binary/debug_info.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::debug_file_missing {

namespace {

Outcome judge(const Facts& facts) {
  using enum binary::DebugInfo::Gap::Kind;
  if (const Strings links = debug_gaps_of(facts, {link_missing}); !links.empty()) {
    return Finding{.severity = if_lines_are_wanted(facts, Severity::error),
                   .summary = "The debug information was moved to a separate file, which is not found",
                   .evidence = links + Strings{"No routine can be traced to its source without it."},
                   .fixes = {{fmt::format("Put {} beside the program", facts.need<binary::Image>().debug.link)},
                             {"Or build again with -g, and do not strip the program"}}};
  }
  const Strings parts = debug_gaps_of(facts, {split_missing});
  if (parts.empty()) return passed("no debug file is missing");
  return Finding{
      .severity = if_lines_are_wanted(facts, Severity::warning),
      .summary = "Part of the debug information is in .dwo files that are not found",
      .evidence =
          parts + Strings{"Lines can still be shown. Inlined routines, and the source names of the others, cannot."},
      .fixes = {{"Keep the build folder, or build without -gsplit-dwarf", {remove_flag("-gsplit-dwarf")}}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .for_any_profiler = true, .effect = Effect::lost_source}; }

}  // namespace fprofdoctor::checks::debug_file_missing
