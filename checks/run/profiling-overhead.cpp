#include "binary/code.hpp"
#include "binary/runtime_code.hpp"
#include "checks/rule.hpp"
#include "checks/shared/costs.hpp"
#include "facts/optimisation.hpp"
#include "facts/questions.hpp"
#include "profile/totals.hpp"
#include "project/build_script.hpp"
#include "record/ledger.hpp"
#include "record/make_ledger.hpp"
#include "toolchain/flags.hpp"

namespace fprofdoctor::checks::profiling_overhead {

namespace {

Fix link_only_fix() {
  return {"Compile without -pg and keep it for the link: true times, and no counts",
          {remove_flag("-pg", Step::compile)}};
}

bool build_files_optimise(const Facts& facts) {
  const auto* script = facts.find<project::BuildScript>();
  return script != nullptr && std::ranges::any_of(script->commands, [](const project::BuildCommand& command) {
           return command.compiles && toolchain::optimisation_level(command.words).value_or("-O0") != "-O0";
         });
}

/// Where the optimiser may already inline, what is left are calls between files.
std::vector<Fix> fixes_for(const Facts& facts) {
  const auto* optimisation = facts.find<Optimisation>();
  if (optimisation == nullptr && build_files_optimise(facts)) return {link_only_fix()};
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

/// The time that counting calls takes, of how much CPU time.
struct Cost {
  double seconds = 0;
  double whole = 0;
  bool is_measured = false;
};

/// In a static or a Windows program, the hooks' samples are in gmon.out. Elsewhere there are only the calls.
Cost cost_of(double sampled, std::optional<double> in_hooks, double calls) {
  const double estimate = record::seconds_per_hooked_call * calls;
  return in_hooks ? Cost{*in_hooks, sampled, true} : Cost{estimate, sampled + estimate};
}

Cost cost_in_profile(const Facts& facts) {
  const auto& totals = facts.need<profile::Totals>();
  const std::vector<std::size_t> hooks = routines_where(facts, [](const binary::Routine& routine) {
    return routine.kind == binary::Routine::Kind::named && binary::is_hook_machinery(routine.symbol);
  });
  return cost_of(static_cast<double>(totals.total) / totals.rate,
                 hooks.empty() ? std::nullopt : std::optional(samples_in(facts, hooks) / totals.rate),
                 calls_counted(facts));
}

Cost cost_in_table(const Facts& facts, const gprof::FlatTable& flat) {
  std::optional<double> in_hooks;
  double calls = 0;
  for (const gprof::FlatRow& row : flat.rows) {
    if (binary::is_hook_machinery(row.name)) in_hooks = in_hooks.value_or(0) + row.seconds;
    if (!is_garbled_count(facts, row)) calls += static_cast<double>(row.calls.value_or(0));
  }
  return cost_of(flat.seconds_of_whole(), in_hooks, calls);
}

Outcome judge_recording(const Profile& recorded) {
  const double whole = cpu_seconds_of(recorded);
  const double seconds = recorded.seconds_in_hooks();
  if (seconds <= 0.02 + 0.05 * whole) return passed("little of the time is spent counting calls");
  Finding finding{.severity = Severity::note,
                  .summary = fmt::format("{} of the CPU time is -pg's counting of calls", percent(seconds, whole)),
                  .fixes = {{"A recording needs no -pg: build without it for the true shares", {remove_flag("-pg")}}}};
  finding.remark_with_fix();
  return finding;
}

Outcome judge(const Facts& facts) {
  if (facts.find<RecordedRun>() != nullptr) return judge_recording(need_recording_with_facts(facts));
  need_users_code(facts);
  const std::optional<PrintedTable> table = timed_table(facts);
  auto [seconds, whole, measured] = table ? cost_in_table(facts, table->flat) : cost_in_profile(facts);
  if (pg_steps(facts).compiled.value == Known::no) return passed("no routine counts its calls");
  if (const auto* ledger = facts.find<record::Ledger>()) {
    if (ledger->saw_ticks())
      std::tie(seconds, measured) = std::pair(ledger->seconds_of(record::Ledger::Kind::hooks), true);
    whole = std::max(ledger->cpu, seconds);
  }
  if (seconds < 0.02 * whole || seconds < (measured ? 0.025 : 0.005))
    return passed("counting calls costs under 2% of the CPU time");

  // Below this, chance and the machine's speed decide the share.
  constexpr double least_sure_estimate = 0.1;
  if (!measured && seconds == whole && seconds < least_sure_estimate) return skipped("the run is too short to tell");
  Finding finding{
      .severity = warning_if(measured ? seconds >= 0.1 * whole : seconds >= std::max(0.3 * whole, least_sure_estimate)),
      .confidence = measured ? Confidence::proven : Confidence::likely,
      .summary = fmt::format("Counting calls for -pg takes {}{} of the CPU time", measured ? "" : "roughly ",
                             percent(seconds, whole)),
      .fixes = fixes_for(facts),
      .share = seconds / std::max(seconds, whole)};
  for (const record::Ledger::Part& cause :
       table ? std::vector<record::Ledger::Part>() : hook_time_by_routine(facts, seconds))
    finding.evidence.push_back(fmt::format("{}: {:.2f} s.", cause.name, cause.seconds));
  if (table)
    finding.evidence.emplace_back(measured ? "mcount and its helpers have rows in the report."
                                           : "That is from the calls in the report.");
  finding.evidence.emplace_back(
      "A build without -pg does not pay this, so much-called routines and their callers look costlier than they are.");
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::pg_left_on},
          .bears_on_top_rows = true,
          .triage = {
              .explains = {{Symptom::slow, usual}, {Symptom::strange_rows, sometimes}, {Symptom::time_missing, rare}},
              .cause = "Counting calls for -pg costs more than the tiny routines themselves",
              .test = {"Is the program as fast as usual when only the link has -pg?", "If so, this is it"},
              .fix = link_only_fix()}};
}

}  // namespace fprofdoctor::checks::profiling_overhead
