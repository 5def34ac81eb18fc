#include "binary/code.hpp"
#include "binary/debug_info.hpp"
#include "binary/folding.hpp"
#include "binary/image.hpp"
#include "binary/machine_code.hpp"
#include "checks/rule.hpp"
#include "facts/optimisation.hpp"
#include "facts/questions.hpp"
#include "gprof/model/distortion.hpp"
#include "profile/totals.hpp"

namespace fprofdoctor::checks::functions_folded {

namespace {

/// Of two public twins, the compiler keeps one and leaves a jump in place of the other, with no debug entry of its own.
Strings names_that_jump_to(const binary::Routine& hot, const Facts& facts) {
  Strings names;
  for (const binary::Routine& wrapper : facts.need<binary::CodeMap>().routines) {
    if (&wrapper == &hot || !wrapper.users || !wrapper.has_debug_info || wrapper.range.size() > 32) continue;
    if (wrapper.symbol.starts_with("_ZT") ||
        !binary::jumps_to(facts.need<binary::Image>(), wrapper.range, hot.range.start))
      continue;
    const auto describes_wrapper = [&](const binary::Scope& scope) {
      return scope.ranges[0].start == wrapper.range.start;
    };
    const std::vector<binary::Scope>& scopes = facts.need<binary::AllScopes>().scopes;
    if (!scopes.empty() && std::ranges::none_of(scopes, describes_wrapper)) add_once(names, name_in(facts, wrapper));
  }
  std::erase(names, name_in(facts, hot));
  return names.empty() ? names : Strings{name_in(facts, hot)} + names;
}

Fix unfolding_fix(const Facts& facts) {
  if (platform_of(facts).family == Family::gnu)
    return {"Add -fno-ipa-icf, and drop --icf from the link if you use it", {add_flag("-fno-ipa-icf")}};
  return {"Keep the linker from folding them: end the link's flags with -Wl,--icf=none",
          {add_flag("-Wl,--icf=none", Step::link)}};
}

Outcome judge(const Facts& facts) {
  const auto* image = facts.find<binary::Image>();
  if (image != nullptr && !image->has_symbol_table) return skipped("the program has no symbols");
  const auto* totals = facts.find<profile::Totals>();
  const auto* optimisation = facts.find<Optimisation>();
  const auto is_plain = [](const Optimisation::Entry& entry) { return entry.level == "-O0"; };
  // Two names for one body are then an alias that someone wrote.
  if (optimisation != nullptr && std::ranges::all_of(optimisation->entries, is_plain) &&
      !sign_of(facts, Trait::has_twin_routines))
    return passed("nothing is folded at -O0");

  Finding finding{.summary = "The optimiser made identical routines into one, and gprof shows only one of their names",
                  .fixes = {unfolding_fix(facts)}};
  if (const Sign twin =
          complaint_of(facts, {Symptom::wrong_names}) ? sign_of(facts, Trait::has_twin_routines) : std::nullopt) {
    finding.severity = Severity::warning;
    finding.evidence = {"A routine that is never called gets the time of an identical one."};
    return shown_by(*twin, finding);
  }

  const auto& map = facts.need<binary::CodeMap>();
  double samples = 0;
  for (std::size_t i = 0; i < map.routines.size(); ++i) {
    const binary::Routine& routine = map.routines[i];
    if (!routine.users || (totals != nullptr && totals->samples[i] == 0)) continue;
    Strings names =
        routine.symbol_count > 1 ? binary::folded_names(routine, map, facts.need<binary::Naming>()) : Strings();
    if (names.empty() && totals != nullptr && totals->is_material(totals->samples[i]))
      names = names_that_jump_to(routine, facts);
    if (names.empty()) continue;
    samples += totals != nullptr ? totals->samples[i] : 0;
    if (finding.evidence.size() == 4) continue;
    if (!finding.location) finding.location = location_of(facts, routine);
    finding.evidence.push_back(
        fmt::format("{} share one body. gprof shows it as {}{}, whichever of them was called.", listed(names),
                    gprof::row_name(routine.symbol),
                    totals != nullptr ? ", with " + totals->share(totals->samples[i]) + " of the time" : ""));
  }
  if (finding.evidence.empty()) return passed("no routines that ran share their code");
  finding.severity = warning_if(totals != nullptr && totals->is_material(samples));
  if (totals != nullptr) finding.share = totals->fraction(samples);
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .effect = Effect::misleading_rows,
          .triage = {.explains = {{Symptom::wrong_names, sometimes}},
                     .cause = "The optimiser made identical routines into one, and gprof shows only one of their names",
                     .test = {"Do two of your routines have the same body?",
                              "If the report names the one that you do not call, this is it"},
                     .fix_for = unfolding_fix,
                     .favoured_by = {Trait::has_twin_routines}}};
}

}  // namespace fprofdoctor::checks::functions_folded
