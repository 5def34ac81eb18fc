#include "binary/code.hpp"
#include "binary/runtime_code.hpp"
#include "checks/rule.hpp"
#include "facts/optimisation.hpp"
#include "facts/questions.hpp"
#include "profile/totals.hpp"
#include "record/ledger.hpp"
#include "record/make_ledger.hpp"

namespace fprofdoctor::checks::profiling_overhead {

namespace {

Fix link_only_fix() {
  return {"Compile without -pg and keep it for the link: true times, and no counts",
          {remove_flag("-pg", Step::compile)}};
}

/// Where the optimiser may already inline, what is left are calls between files.
std::vector<Fix> fixes_for(const Facts& facts) {
  const auto* optimisation = facts.find<Optimisation>();
  if (optimisation == nullptr)
    return {link_only_fix(), {"If it is not optimised yet, let -O2 inline the tiny routines", {add_flag("-O2")}}};
  if (std::ranges::all_of(optimisation->entries, &Optimisation::Entry::inlines)) return {link_only_fix()};
  Changes changes;
  Strings words;
  if (std::ranges::find(optimisation->entries, "-O0", &Optimisation::Entry::level) != optimisation->entries.end()) {
    changes.push_back(add_flag("-O2"));
    words.emplace_back("-O2");
  }
  if (optimisation->any_has("-fno-inline")) {
    changes.push_back(remove_flag("-fno-inline"));
    words.emplace_back("without -fno-inline");
  }
  if (changes.empty()) return {link_only_fix()};
  return {{"Let the optimiser inline the tiny routines: " + join(words, ", "), changes}, link_only_fix()};
}

Outcome judge(const Facts& facts) {
  need_users_code(facts);
  const auto& totals = facts.need<profile::Totals>();
  if (facts.need<binary::Instrumentation>().compiled == binary::Known::no) return passed("no routine counts its calls");
  const double sampled = static_cast<double>(totals.total) / totals.rate;
  const auto* ledger = facts.find<record::Ledger>();
  const bool watched = ledger != nullptr && ledger->saw_ticks();
  // In a static or a Windows program, the hooks' samples are in gmon.out.
  const std::vector<std::size_t> hooks = routines_where(facts, [](const binary::Routine& routine) {
    return routine.kind == binary::Routine::Kind::named && binary::is_hook_machinery(routine.symbol);
  });
  const bool measured = watched || !hooks.empty();
  const double estimate = record::seconds_per_hooked_call * calls_counted(facts);
  double seconds = hooks.empty() ? estimate : samples_in(facts, hooks) / totals.rate;
  double whole = hooks.empty() ? sampled + estimate : sampled;
  if (watched) seconds = ledger->seconds_of(record::Ledger::Kind::hooks);
  if (ledger != nullptr) whole = std::max(ledger->cpu, seconds);
  if (seconds < 0.02 * whole || seconds < (measured ? 0.025 : 0.005))
    return passed("counting calls costs under 2% of the CPU time");

  Finding finding{.severity = warning_if(measured && seconds >= 0.1 * whole),
                  .confidence = measured ? Confidence::proven : Confidence::likely,
                  .summary = fmt::format("Counting calls for -pg takes {}{} of the CPU time",
                                         measured ? "" : "roughly ", percent(seconds, whole)),
                  .fixes = fixes_for(facts),
                  .share = seconds / std::max(seconds, whole)};
  for (const record::Ledger::Part& cause : hook_time_by_routine(facts, seconds))
    finding.evidence.push_back(fmt::format("{}: {:.2f} s.", cause.name, cause.seconds));
  finding.evidence.emplace_back(
      "A build without -pg does not pay this, so these routines and their callers look costlier than they are.");
  return finding;
}

Finding from_text(const Facts& /*facts*/) {
  return {
      .severity = Severity::note,
      .summary = "Counting calls for -pg takes a part of the time, so much-called routines look costlier than they are",
      .fixes = {link_only_fix()}};
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::profiling_overhead
