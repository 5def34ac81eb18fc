#include "binary/debug_info.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::debug_map_broken {

namespace {

Fix dsymutil_fix(const std::string& program) {
  return {"Compile with -g -c, link in a second step, keep the objects, and then collect their information",
          {run_command({"dsymutil", program})}};
}

Outcome judge(const Facts& facts) {
  const auto& image = facts.need<binary::Image>();
  if (image.format != binary::Format::macho) return skipped("this is not a macOS program");
  const Strings evidence = debug_gaps_of(facts, {binary::DebugInfo::Gap::Kind::map_broken});
  if (evidence.empty()) return passed("each unit is in the .dSYM, or in an intact object");
  return Finding{.severity = if_lines_are_wanted(facts, Severity::error),
                 .summary = "On macOS the line information stays in the object files, and some of them cannot be used",
                 .evidence = evidence,
                 .fixes = {dsymutil_fix(image.path.string())}};
}

Finding from_text(const Facts& /*facts*/) {
  return {.summary = "On macOS the line information stays in the object files, and they are gone",
          .fixes = {dsymutil_fix("app")}};
}

}  // namespace

Rule rule() {
  return {.judge = judge, .for_any_profiler = true, .from_text = from_text, .effect = Effect::lost_source};
}

}  // namespace fprofdoctor::checks::debug_map_broken
