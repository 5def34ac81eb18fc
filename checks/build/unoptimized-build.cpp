#include "checks/rule.hpp"
#include "facts/optimisation.hpp"
#include "facts/questions.hpp"

namespace fprofdoctor::checks::unoptimized_build {

namespace {

Fix optimising_fix(const Facts& facts) {
  const Change optimise = add_flag("-O2", Step::compile);
  if (!facts.for_gprof()) return {"Profile with -O2", {optimise}};
  return {"Profile with -O2 -fno-inline", {optimise, add_flag("-fno-inline", Step::compile)}};
}

Outcome judge(const Facts& facts) {
  if (has_known_answer(facts) && users_flags(facts.setup()).empty()) return skipped("no flags were given");
  // A build file or a post may show any of several builds.
  facts.need<binary::Image>();
  const auto& optimisation = facts.need<Optimisation>();
  Strings units;
  for (const Optimisation::Entry& entry : optimisation.entries) {
    if (entry.level == "-O0") units.push_back(entry.unit);
  }
  if (units.empty()) return passed("built with " + optimisation.entries[0].level);
  const bool all = units.size() == optimisation.entries.size() || units[0].empty();
  return Finding{.severity = Severity::note,
                 .summary = "Built without optimisation, so the hotspots may not be those of your real runs",
                 .evidence = {fmt::format("There is no -O flag, or -O0, for {}, according to {}.",
                                          all ? "your code" : listed(units), optimisation.source)},
                 .fixes = {optimising_fix(facts)}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .for_any_profiler = true,
          .bears_on_top_rows = true,
          .triage = {.explains = {{Symptom::slow, common}},
                     .cause = "The build that you profile is not optimised",
                     .test = {"Do the compile commands still have -O2 or -O3?", "If not, this is it"},
                     .fix_for = optimising_fix}};
}

}  // namespace fprofdoctor::checks::unoptimized_build
