#include "analysis/findings.hpp"
#include "analysis/folding.hpp"
#include "analysis/naming.hpp"
#include "formats/machine_code.hpp"
#include "model/check.hpp"
#include "model/debug_info.hpp"

namespace fprofdoctor::checks::functions_folded {

namespace {

/// Of two public twins, the compiler keeps one and leaves a jump in place of the other, with no debug entry of its own.
Words names_that_jump_to(const Routine& hot, const Facts& facts) {
  Words names;
  for (const Routine& wrapper : facts.need<CodeMap>().routines) {
    if (&wrapper == &hot || !wrapper.users || !wrapper.has_debug_info || wrapper.range.size() > 32) continue;
    if (wrapper.symbol.starts_with("_ZT") || !jumps_to(facts.need<Image>(), wrapper.range, hot.range.start)) continue;
    const auto describes_wrapper = [&](const Scope& scope) { return scope.ranges[0].start == wrapper.range.start; };
    const std::vector<Scope>& scopes = facts.need<AllScopes>().scopes;
    if (!scopes.empty() && std::ranges::none_of(scopes, describes_wrapper)) add_once(names, name_in(facts, wrapper));
  }
  std::erase(names, name_in(facts, hot));
  return names.empty() ? names : Words{name_in(facts, hot)} + names;
}

Outcome judge(const Facts& facts) {
  if (!facts.need<Image>().has_symbol_table) return skipped("the program has no symbols");
  const auto& map = facts.need<CodeMap>();
  const auto* truth = facts.find<Totals>();
  const auto* optimisation = facts.find<Optimisation>();
  const auto is_plain = [](const Optimisation::Entry& entry) { return entry.level == "-O0"; };
  // Two names for one body are then an alias that someone wrote.
  if (optimisation != nullptr && std::ranges::all_of(optimisation->entries, is_plain))
    return passed("nothing is folded at -O0");

  Finding finding{
      .summary = "The optimiser made identical routines into one, and gprof shows only one of their names",
      .fixes = {{"Add -fno-ipa-icf, and drop --icf from the link if you use it", {add_flag("-fno-ipa-icf")}}}};
  double samples = 0;
  for (std::size_t i = 0; i < map.routines.size(); ++i) {
    const Routine& routine = map.routines[i];
    if (!routine.users || (truth != nullptr && truth->samples[i] == 0)) continue;
    Words names = routine.symbol_count > 1 ? folded_names(routine, map, facts.need<Naming>()) : Words();
    if (names.empty() && truth != nullptr && truth->is_material(truth->samples[i]))
      names = names_that_jump_to(routine, facts);
    if (names.empty()) continue;
    samples += truth != nullptr ? truth->samples[i] : 0;
    if (finding.evidence.size() == 4) continue;
    finding.evidence.push_back(fmt::format(
        "{} share one body. gprof shows it as {}{}, whichever of them was called.", listed(names), routine.symbol,
        truth != nullptr ? ", with " + truth->share(truth->samples[i]) + " of the time" : ""));
  }
  if (finding.evidence.empty()) return passed("no routines that ran share their code");
  finding.severity = warning_if(truth != nullptr && truth->is_material(samples));
  if (truth != nullptr) finding.share = truth->fraction(samples);
  return finding;
}

Finding from_text(const Facts& /*facts*/) {
  return {.severity = Severity::warning,
          .summary = "The optimiser may have made identical routines into one",
          .fixes = {{"Add -fno-ipa-icf", {add_flag("-fno-ipa-icf")}}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text, .effect = Effect::misleading_rows}; }

}  // namespace fprofdoctor::checks::functions_folded
