#include "binary/code.hpp"
#include "binary/runtime_code.hpp"
#include "checks/rule.hpp"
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
                  .fixes = {{"Let the optimiser inline the tiny routines: -O2, without -fno-inline",
                             {remove_flag("-fno-inline"), add_flag("-O2")}},
                            link_only_fix()},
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
