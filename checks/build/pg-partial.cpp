#include <set>

#include "binary/code.hpp"
#include "binary/image.hpp"
#include "binary/link_inputs.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "profile/totals.hpp"

namespace fprofdoctor::checks::pg_partial {

namespace {

Outcome judge_objects(const Facts& facts) {
  const Strings bare = objects_where(facts, [](const binary::LinkInput& object) { return !object.has_hooks(); });
  if (objects_where(facts, [](const binary::LinkInput& object) { return object.has_hooks(); }).empty())
    return skipped("no object was compiled with -pg");
  if (bare.empty()) return passed("every object counts its calls");
  return Finding{.severity = Severity::warning,
                 .summary = "Some of the objects were compiled without -pg, so their calls are not counted",
                 .evidence = {fmt::format("There is no call to the hook in {}.", listed(bare, 12))},
                 .fixes = {{"Compile those with -pg too", {add_flag("-pg", Step::compile)}}}};
}

Outcome judge(const Facts& facts) {
  if (lacks_program(facts)) return judge_objects(facts);
  const auto& found = facts.need<binary::Instrumentation>();
  if (found.compiled != binary::Known::yes) return skipped("no unit was compiled with -pg");
  if (!facts.need<binary::Image>().has_symbol_table) return unknown("the program has no symbols");
  if (!found.sites_known)
    return unknown(
        fmt::format("this program's {} code cannot be read for calls", facts.need<binary::Image>().machine_name));

  // A unit with one hook had -pg: a routine without one opted out.
  const auto& map = facts.need<binary::CodeMap>();
  std::set<const char*> hooked_units;
  for (const binary::Routine& routine : map.routines) {
    if (routine.hooked && !routine.unit.empty() && routine.unit != "<artificial>")
      hooked_units.insert(routine.unit.data());
  }
  const std::vector<std::size_t> bare = routines_where(facts, [&](const binary::Routine& routine) {
    return !routine.hooked && is_written_by_user(routine) && !hooked_units.contains(routine.unit.data());
  });
  if (bare.empty()) return passed("every unit of yours counts its calls");

  const Strings files = files_of(facts, bare);
  const auto* totals = facts.find<profile::Totals>();
  const bool measured = totals != nullptr && totals->total > 0;
  const double samples = samples_in(facts, bare);
  const bool sure = map.routines[bare[0]].has_debug_info;
  Finding finding{.severity = warning_if(!measured || totals->is_material(samples)),
                  .confidence = sure ? Confidence::proven : Confidence::likely,
                  .summary = fmt::format("{} was compiled without -pg, so its calls are not counted",
                                         files.size() == 1 ? files[0] : "Some of the code"),
                  .evidence = {fmt::format("No calls are counted for {}.", routine_names(facts, bare))},
                  .fixes = {{fmt::format("Compile {} with -pg too, and link again",
                                         files.empty() ? "those routines" : listed(files)),
                             {add_flag("-pg", Step::compile)}}}};
  if (files.size() > 1) finding.evidence.push_back(fmt::format("They are in {}.", listed(files, 12)));
  if (measured)
    finding.evidence.push_back(fmt::format(
        "They have {} of the time. The call graph passes none of it to their callers.", totals->share(samples)));
  return finding;
}

Finding from_text(const Facts& /*facts*/) {
  return {.severity = Severity::warning,
          .summary = "Some files are compiled without -pg, so their calls are not counted",
          .fixes = {{"Compile every file with -pg", {add_flag("-pg", Step::compile)}}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::pg_partial
