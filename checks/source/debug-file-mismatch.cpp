#include "binary/debug_info.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::debug_file_mismatch {

namespace {

constexpr const char* headline = "The debug file belongs to another build, so profilers ignore it";

Fix remaking_fix(const Facts& facts) {
  if (!platform_of(facts).is(Platform::System::macos))
    return {"Build the program again, and make its debug file in the same step"};
  return {"Make the .dSYM again, while the object files exist", {run_command({"dsymutil", program_file(facts)})}};
}

Outcome judge(const Facts& facts) {
  const auto* image = facts.find<binary::Image>();
  if (const Sign refusal = message_of(facts, MessageKind::debug_file_refused)) {
    const std::string program = shell_word(program_file(facts));
    return shown_by(as_a_guess(*refusal),
                    {.summary = headline,
                     .fixes = {remaking_fix(facts)},
                     .test = {fmt::format("dwarfdump --uuid {0} {0}.dSYM", program), "If the two differ, this is it"}});
  }
  const Sign warning = image == nullptr ? message_of(facts, MessageKind::foreign_debug_file) : std::nullopt;
  const Strings evidence = warning ? warning->evidence : debug_gaps_of(facts, {binary::DebugInfo::Gap::Kind::mismatch});
  if (evidence.empty()) return passed("no debug file is from another build");
  return Finding{.severity = if_lines_are_wanted(facts, Severity::error),
                 .summary = headline,
                 .evidence = evidence,
                 .fixes = {remaking_fix(facts)}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .for_any_profiler = true,
          .effect = Effect::lost_source,
          .triage = {.explains = {{Symptom::tool_error, usual}, {Symptom::no_source, rare}, {Symptom::no_names, rare}},
                     .cause = headline,
                     .test = {"Was the program built again after its debug file was made?", "If so, this is it"},
                     .fix_for = remaking_fix,
                     .needs = {Trait::has_debug_file}}};
}

}  // namespace fprofdoctor::checks::debug_file_mismatch
