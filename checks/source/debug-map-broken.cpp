#include "binary/debug_info.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::debug_map_broken {

namespace {

Fix dsymutil_fix(const Facts& facts) {
  return {"Compile with -g -c, link in a second step, keep the objects, and then collect their information",
          {run_command({"dsymutil", program_file(facts)})}};
}

Outcome judge(const Facts& facts) {
  const auto* image = facts.find<binary::Image>();
  if (!platform_of(facts).is(Platform::System::macos) && !message_of(facts, MessageKind::no_object_file))
    return skipped("this is not a macOS program");
  const Sign lost = image != nullptr
                        ? Source{.evidence = debug_gaps_of(facts, {binary::DebugInfo::Gap::Kind::map_broken})}
                        : message_of(facts, MessageKind::no_object_file);
  if (!lost) return skipped("the objects cannot be looked for");
  if (lost->evidence.empty()) return passed("each unit is in the .dSYM, or in an intact object");
  return shown_by(
      *lost, {.severity = if_lines_are_wanted(facts, Severity::error),
              .summary = "On macOS the line information stays in the object files, and some of them cannot be used",
              .fixes = {dsymutil_fix(facts)}});
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .for_any_profiler = true,
          .effect = Effect::lost_source,
          .triage = {.explains = {{Symptom::no_source, common}, {Symptom::no_names, rare}},
                     .cause = "On macOS the line information stays in the object files, and the build has deleted them",
                     .test = {"dsymutil {app}", "If it cannot open an object file, this is it"},
                     .fix_for = dsymutil_fix,
                     .needs = {Trait::on_macos}}};
}

}  // namespace fprofdoctor::checks::debug_map_broken
