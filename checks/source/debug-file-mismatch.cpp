#include "analysis/findings.hpp"
#include "model/check.hpp"

namespace fprofdoctor::checks::debug_file_mismatch {

namespace {

Fix rebuild_fix() { return {"Build the program again, and make its debug file in the same step"}; }

Outcome judge(const Facts& facts) {
  const Words evidence = lapses_of(facts, {DebugInfo::Lapse::Kind::mismatch});
  if (evidence.empty()) return passed("no debug file is from another build");
  const auto& image = facts.need<Image>();
  Fix fix = rebuild_fix();
  if (image.format == Format::macho)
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
