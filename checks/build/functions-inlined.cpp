#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/optimisation.hpp"
#include "facts/questions.hpp"
#include "profile/totals.hpp"
#include "toolchain/probe.hpp"

namespace fprofdoctor::checks::functions_inlined {

namespace {

std::optional<Fix> lines_fix(const Facts& facts, const profile::InlinedTime::Entry& hottest) {
  const auto* totals = facts.find<profile::Totals>();
  if (has_known_answer(facts) || totals == nullptr) return std::nullopt;
  Fix fix = profile_fix({"--lines"});
  // A smaller one may be below the rows that are printed.
  if (totals->is_material(hottest.samples)) fix.must_show = hottest.name;
  return fix;
}

/// From -O2 on, GCC puts main in front of the start-up code.
std::optional<Finding> judge_from_layout(const Facts& facts) {
  const auto* totals = facts.find<profile::Totals>();
  if (totals == nullptr || facts.find<Optimisation>() != nullptr) return std::nullopt;
  const auto& image = facts.need<binary::Image>();
  const binary::Symbol* entry = image.symbol("main");
  const double samples = samples_in(facts, routines_where(facts, [](const binary::Routine& routine) {
                                      return is_one_of(routine.symbol, {"main", "MAIN__"});
                                    }));
  if (entry == nullptr || entry->address > image.entry || totals->fraction(samples) < 0.5 ||
      !totals->is_material(samples))
    return std::nullopt;
  return Finding{
      .severity = Severity::note,
      .confidence = Confidence::possible,
      .summary = fmt::format("The main program has {} of the time, and routines may have been merged into it",
                             totals->share(samples)),
      .evidence = {"Its layout is that of -O2 or more. From a program with -g, the doctor can say which."},
      .fixes = {no_inline_fix(facts)}};
}

Outcome judge_from_flags(const Facts& facts) {
  if (const std::optional<Finding> finding = judge_from_layout(facts)) return *finding;
  const auto& optimisation = facts.need<Optimisation>();
  const auto inlining = std::ranges::find(optimisation.entries, true, &Optimisation::Entry::inlines);
  if (inlining == optimisation.entries.end()) return passed("the flags allow no inlining");
  return Finding{.severity = Severity::note,
                 .confidence = Confidence::possible,
                 .summary = "Routines may have been merged into their callers, which then get their time",
                 .evidence = {fmt::format("According to {}, it was built with {} and without -fno-inline. From a "
                                          "program with -g, the doctor can say which.",
                                          optimisation.source, inlining->level)},
                 .fixes = {no_inline_fix(facts)},
                 .profile_remark = ""};
}

Outcome judge(const Facts& facts) {
  if (const auto* image = facts.find<binary::Image>(); image != nullptr && !image->has_symbol_table)
    return skipped("the program has no symbols");
  const auto* inlined = facts.find<profile::InlinedTime>();
  if (inlined == nullptr) return judge_from_flags(facts);
  if (inlined->entries.empty()) return passed("no routine of yours was inlined");

  const auto* totals = facts.find<profile::Totals>();
  const bool measured = totals != nullptr && inlined->samples > 0;
  const auto* known = facts.find<toolchain::KnownAnswer>();
  const bool probes_own = known != nullptr && contains(inlined->entries[0].name, known->prefix);
  const auto is_hot = [&](const profile::InlinedTime::Entry& entry) {
    return entry.name.ends_with(known->routines[0].name);
  };
  const bool material =
      probes_own ? std::ranges::any_of(inlined->entries, is_hot) : measured && totals->is_material(inlined->samples);
  Finding finding{
      .severity = warning_if(material && facts.for_gprof()),
      .summary = measured ? fmt::format("{} of the time is in routines that the optimiser merged into their callers",
                                        totals->share(inlined->samples))
                          : "The optimiser merged routines into their callers, which get their time",
      .fixes = {no_inline_fix(facts)},
      .reproduction = Changes{add_flag("-O2")},
      .share = measured ? totals->fraction(inlined->samples) : 0};
  finding.profile_remark =
      finding.serious() && !facts.setup().wants_lines ? finding.summary + "; --lines gives it back" : "";
  if (const std::optional<Fix> fix = lines_fix(facts, inlined->entries[0])) finding.fixes.push_back(*fix);
  for (const profile::InlinedTime::Entry& entry : inlined->entries) {
    if (finding.evidence.size() == 4 || (measured && entry.samples == 0)) break;
    finding.evidence.push_back(fmt::format("{}{} is counted as {}.", entry.name,
                                           measured ? " (" + totals->share(entry.samples) + ")" : "", entry.host));
  }
  if (const auto* optimisation = facts.find<Optimisation>();
      optimisation != nullptr && optimisation->entries[0].inlines) {
    finding.evidence.push_back(
        fmt::format("It was built with {}, according to {}.", optimisation->entries[0].level, optimisation->source));
  }
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .for_any_profiler = true,
          .effect = Effect::misleading_rows,
          .qualifies_profile = true,
          .bears_on_top_rows = true,
          .triage = {.explains = {{Symptom::routines_missing, usual},
                                  {Symptom::no_source, sometimes},
                                  {Symptom::wrong_calls, sometimes},
                                  {Symptom::wrong_callers, sometimes},
                                  {Symptom::no_calls, sometimes},
                                  {Symptom::wrong_names, rare}},
                     .cause = "The optimiser merged routines into their callers, which get their time",
                     .test = {"Is the report right after a build with -fno-inline?", "If so, this is it"},
                     .fix_for = no_inline_fix}};
}

}  // namespace fprofdoctor::checks::functions_inlined
