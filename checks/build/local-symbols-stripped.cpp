#include "binary/code.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "profile/totals.hpp"
#include "toolchain/flags.hpp"

namespace fprofdoctor::checks::local_symbols_stripped {

namespace {

Fix link_fix(const Facts& facts) {
  return {"Link again without -Wl,-x, and do not run strip -x; no new run is needed",
          without_link_flags(facts, toolchain::strips_local_symbols, "-Wl,-x")};
}

constexpr const char* locals_removed =
    "The names of the private and static routines were removed, so gprof charges their time to others";

Outcome judge(const Facts& facts) {
  if (const auto flag = flag_where(facts, Step::link, toolchain::strips_local_symbols))
    return shown_by(flag->source,
                    {.severity = Severity::warning, .summary = locals_removed, .fixes = {link_fix(facts)}});
  const auto& image = facts.need<binary::Image>();
  if (!image.has_symbol_table) return skipped("the program has no symbols at all");
  const auto is_local_function = [](const binary::Symbol& symbol) {
    return symbol.binding == binary::Symbol::Binding::local && symbol.kind == binary::Symbol::Kind::function;
  };
  // The start-up files alone bring more than this; what the linker itself made local can survive -Wl,-x.
  const bool start_files_lost_theirs = image.format == binary::Format::pe
                                           ? std::ranges::count_if(image.symbols, is_local_function) < 2
                                           : image.symbol("frame_dummy") == nullptr;
  const bool has_hooks = !facts.need<binary::Instrumentation>().sites.empty();
  const auto* totals = facts.find<profile::Totals>();
  std::vector<std::size_t> nameless = routines_where(
      facts, [](const binary::Routine& routine) { return routine.kind == binary::Routine::Kind::unnamed; });
  std::erase_if(nameless, [&](std::size_t i) {
    const bool ran = totals != nullptr && totals->samples[i] > 0;
    return !facts.need<binary::CodeMap>().routines[i].hooked &&
           !(start_files_lost_theirs && (ran || (!has_hooks && totals == nullptr)));
  });
  if (nameless.empty()) return passed("no routine of yours has lost its name");

  Finding finding{.severity = Severity::warning,
                  .summary = start_files_lost_theirs
                                 ? locals_removed
                                 : "The names of some routines were removed, so gprof charges their time to others",
                  .evidence = {fmt::format("The program has {} with code and no symbol: {}.",
                                           counted(nameless.size(), "routine"), routine_names(facts, nameless))},
                  .reproduction = Changes{add_flag("-Wl,-x", Step::link)}};
  if (totals != nullptr)
    finding.evidence.push_back(
        fmt::format("That code has {} of the time.", totals->share(samples_in(facts, nameless))));
  if (const std::optional<Fix> twin = twin_fix(facts)) finding.fixes.push_back(*twin);
  if (start_files_lost_theirs) {
    finding.fixes.push_back(link_fix(facts));
  } else {
    // The link kept its local symbols, so these went before or after it.
    finding.fixes.push_back({"Build again, and run neither strip nor objcopy on the objects or the program"});
  }
  return finding;
}

}  // namespace

Rule rule() {
  return {
      .judge = judge,
      .qualifies_profile = true,
      .triage = {
          .explains = {{Symptom::wrong_names, rare}, {Symptom::routines_missing, rare}, {Symptom::wrong_sum, common}},
          .cause = "The names of the private and static routines were removed, so gprof has no rows for them",
          .test = {"nm {app} | {grep} frame_dummy", "If it prints nothing, this is it"},
          .test_on = {{Platform::System::mingw,
                       {"Does the link have -Wl,-x, or does the build run strip?", "If so, this is it"}}},
          .fix_for = link_fix}};
}

}  // namespace fprofdoctor::checks::local_symbols_stripped
