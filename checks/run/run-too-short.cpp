#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "gprof/gmon/gmon.hpp"
#include "record/ledger.hpp"

namespace fprofdoctor::checks::run_too_short {

namespace {

Outcome judge(const Facts& facts) {
  const std::optional<double> counted = yield_of(facts).samples.value;
  if (!counted && !complaint_of(facts, {Symptom::empty_report})) return skipped("there are no samples to count");
  const double samples = counted.value_or(0);
  const auto [ledger, source] = times_of(facts);
  if (ledger.cpu >= 0.2 || samples >= 20) return passed(fmt::format("it computed for {:.2f} s", ledger.cpu));
  const std::string factor = ledger.cpu >= 0.01 ? fmt::format(", about {:.0f} times this run", 10 / ledger.cpu) : "";
  // A longer run would not bring those samples into gprof's table.
  const bool is_in_libraries =
      ledger.cpu >= 0.1 && ledger.exceeds(ledger.seconds_of(record::Ledger::Kind::library), 0.5);
  const Severity of_few_samples = samples == 0 ? Severity::error : Severity::warning;
  Finding finding = shown_by(counted ? source : as_a_guess(source),
                             {.severity = is_in_libraries ? Severity::note : of_few_samples,
                              .summary = "The run is too short to be profiled",
                              .evidence = {fmt::format("It computed for {:.2f} s.", ledger.cpu)}});
  const std::string taken = samples == 1 ? "is one" : fmt::format("are {}", samples);
  finding.evidence.push_back(fmt::format("A sample is taken every 0.01 s, so there {}.",
                                         is_in_libraries ? fmt::format("are about {:.0f}", ledger.cpu / 0.01) : taken));
  finding.fixes = {{fmt::format("Give it work for 10 s{}, or repeat the work in a loop inside the program", factor)}};
  return finding;
}

}  // namespace

Rule rule() {
  const Test without_time{"Does the program compute for less than a second?", "If so, this is it"};
  return {
      .judge = judge,
      .causes = {id::time_off_cpu},
      .triage = {.explains = {{Symptom::no_time, usual},
                              {Symptom::empty_report, common},
                              {Symptom::routines_missing, rare},
                              {Symptom::vague, rare}},
                 .cause = "The run is too short: the profiler takes a sample only now and then",
                 .test = {"time {run}", "If the user time is below a second, this is it"},
                 .test_on = {{Platform::System::mingw, without_time}, {Platform::System::other_target, without_time}},
                 .fix = Fix{"Give it work for 10 s, or repeat the work in a loop inside the program"},
                 .is_of_any_sampler = true,
                 .favoured_by = {Trait::runs_briefly},
                 .vetoed_by = {Trait::runs_long}}};
}

}  // namespace fprofdoctor::checks::run_too_short
