#include <set>

#include "analysis/findings.hpp"
#include "formats/names.hpp"
#include "formats/runtime_code.hpp"
#include "model/check.hpp"

namespace fprofdoctor::checks::pg_partial {

namespace {

/// Code that a compiler makes up gets no hook, even with -pg.
bool would_get_hook(const Routine& routine) {
  const std::string part = split_symbol(routine.symbol).part;
  return routine.users && routine.kind == Routine::Kind::named && (part.empty() || part == openmp_region) &&
         !contains_any(routine.symbol, {"_GLOBAL__", "get_pc_thunk", "__cxx_global"}) &&
         !ends_with_any(routine.unit, {".s", ".S", ".asm"}) &&
         !starts_with_any(routine.symbol, {"_ZT", "__ZT", "__clang_call"});
}

Outcome judge(const Facts& facts) {
  const auto& found = facts.need<Instrumentation>();
  if (found.compiled != Known::yes) return skipped("no unit was compiled with -pg");
  if (!facts.need<Binary>().has_symbol_table) return unknown("the program has no symbols");
  if (!found.sites_known)
    return unknown(fmt::format("this program's {} code cannot be read for calls", facts.need<Binary>().machine_name));

  // A unit with one hook had -pg: a routine without one opted out.
  const auto& map = facts.need<CodeMap>();
  std::set<const char*> hooked_units;
  for (const Routine& routine : map.routines) {
    if (routine.hooked && !routine.unit.empty() && routine.unit != "<artificial>")
      hooked_units.insert(routine.unit.data());
  }
  const std::vector<std::size_t> bare = routines_where(facts, [&](const Routine& routine) {
    return !routine.hooked && would_get_hook(routine) && !hooked_units.contains(routine.unit.data());
  });
  if (bare.empty()) return passed("every unit of yours counts its calls");

  Words files;
  std::set<std::string_view> seen;
  for (const std::size_t i : bare) {
    const std::string_view unit = map.routines[i].unit;
    if (source_language(unit) && seen.insert(unit).second) files.emplace_back(base_name(unit));
  }
  const auto* truth = facts.find<TrueProfile>();
  const bool measured = truth != nullptr && truth->total > 0;
  const double samples = samples_in(facts, bare);
  const bool sure = map.routines[bare[0]].has_debug_info;
  Finding finding{.severity = warning_if(!measured || truth->is_material(samples)),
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
        "They have {} of the time. The call graph passes none of it to their callers.", truth->share(samples)));
  return finding;
}

}  // namespace

Rule rule() { return {judge, {}}; }

}  // namespace fprofdoctor::checks::pg_partial
