#include "binary/debug_info.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::debug_file_mismatch {

namespace {

Fix rebuild_fix() { return {"Build the program again, and make its debug file in the same step"}; }

Outcome judge(const Facts& facts) {
  const Strings evidence = debug_gaps_of(facts, {binary::DebugInfo::Gap::Kind::mismatch});
  if (evidence.empty()) return passed("no debug file is from another build");
  const auto& image = facts.need<binary::Image>();
  Fix fix = rebuild_fix();
  if (image.format == binary::Format::macho)
    fix = {"Make the .dSYM again, while the object files exist", {run_command({"dsymutil", image.path.string()})}};
  return Finding{.severity = if_lines_are_wanted(facts, Severity::error),
                 .summary = "The debug file belongs to another build, so profilers ignore it",
                 .evidence = evidence,
                 .fixes = {fix}};
}

Finding from_text(const Facts& /*facts*/) {
  return {.summary = "The debug file belongs to another build", .fixes = {rebuild_fix()}};
}

}  // namespace

Rule rule() {
  return {.judge = judge, .for_any_profiler = true, .from_text = from_text, .effect = Effect::lost_source};
}

}  // namespace fprofdoctor::checks::debug_file_mismatch
