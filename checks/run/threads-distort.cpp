#include "binary/image.hpp"
#include "binary/library_routines.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "record/ledger.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::threads_distort {

namespace {

bool starts_threads(const binary::Image& image) {
  // A static runtime brings pthread_create along whether or not it is used, so only an import counts.
  return binary::uses_openmp(image) || std::ranges::any_of(image.imports, [](const binary::Import& import) {
           return (import.name == "pthread_create" && !import.weak) ||
                  import.name.starts_with("_ZNSt6thread15_M_start_thread");
         });
}

Outcome judge(const Facts& facts) {
  const binary::Image& image = need_profiled_program(facts);
  const auto* run = facts.find<record::RunRecord>();
  const bool traced = run != nullptr && run->trace.traced();
  std::size_t threads = 0;
  for (std::size_t i = 0; traced && i < run->trace.processes.size(); ++i)
    threads = std::max(threads, run->trace.processes[i].sampled_threads);
  if (traced ? threads < 2 : !starts_threads(image)) return passed("one thread does the work");

  Finding finding{
      .severity = Severity::note,
      .confidence = traced ? Confidence::proven : Confidence::possible,
      .evidence = {traced ? fmt::format("{} threads were computing.", threads) : "The program can start threads."},
      .fixes = {{"Profile with one thread: OMP_NUM_THREADS=1", {set_variable("OMP_NUM_THREADS", "1")}},
                {"Use a profiler that follows threads, such as perf or VTune"}}};
  if (image.is_mingw()) {
    const auto* ledger = facts.find<record::Ledger>();
    finding.summary = "On Windows, gprof samples only the main thread";
    if (ledger == nullptr || ledger->cpu < 1.4 * ledger->wall) return finding;
    finding.severity = Severity::warning;
    finding.confidence = Confidence::likely;
    finding.evidence.push_back(
        fmt::format("The run took {:.2f} s of CPU time, and gmon.out holds {:.2f} s.", ledger->cpu, ledger->sampled));
    return finding;
  }
  finding.summary = "With several threads, the call counts are too low";
  finding.evidence.emplace_back("A call is not counted while another thread is counting one.");
  // The share of calls that is lost is about the share of the time that another thread is in the hook.
  const auto* ledger = facts.find<record::Ledger>();
  if (traced && ledger != nullptr && ledger->exceeds(ledger->seconds_of(record::Ledger::Kind::hooks), 0.05)) {
    finding.severity = Severity::warning;
    finding.fixes.back() = other_profiler_fix(facts);
    finding.evidence.push_back(
        fmt::format("Counting takes {} of the CPU time, so at least that share of the calls is lost.",
                    percent(ledger->seconds_of(record::Ledger::Kind::hooks), ledger->cpu)));
  }
  return finding;
}

}  // namespace

Rule rule() { return {.judge = judge}; }

}  // namespace fprofdoctor::checks::threads_distort
