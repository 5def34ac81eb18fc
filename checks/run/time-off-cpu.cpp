#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "record/ledger.hpp"
#include "record/run_record.hpp"

namespace fprofdoctor::checks::time_off_cpu {

namespace {

Outcome judge(const Facts& facts) {
  const record::RunRecord& run = need_users_run(facts);
  const auto& ledger = facts.need<record::Ledger>();
  double kernel_outside = ledger.kernel;
  for (const record::Ledger::Part& row : ledger.kernel_in_rows) kernel_outside -= row.seconds;
  // Waiting ranks spend their kernel time giving up the core.
  kernel_outside = std::max(0.0, kernel_outside - ledger.seconds_of(record::Ledger::Kind::mpi));
  const double waiting = ledger.seconds_of(record::Ledger::Kind::waiting);
  const double whole = ledger.whole - ledger.seconds_of(record::Ledger::Kind::queued);
  if (waiting + kernel_outside < std::max(0.2, 0.5 * whole)) return passed("most of the time is computing");
  if (!run.trace.traced() && !facts.setup().runner.empty())
    return unknown("the runner's own waiting cannot be told from the program's");
  const bool mostly_kernel = kernel_outside > waiting;
  return Finding{
      .severity = Severity::warning,
      .confidence = run.trace.traced() ? Confidence::proven : Confidence::likely,
      .summary =
          fmt::format("The program spends {} of its running time {}, which gprof does not see",
                      percent(waiting + kernel_outside, whole), mostly_kernel ? "in the operating system" : "waiting"),
      .evidence =
          {fmt::format(
               "Of {:.2f} s, {:.2f} s is waiting (sleep, disk, network or input), and {:.2f} s is in system calls.",
               whole, waiting, kernel_outside),
           fmt::format("gprof's report covers {:.2f} s.", ledger.sampled)},
      .fixes = {{"Use a tool that sees waiting; this one lists the system calls by the time that they take",
                 {paste({"strace -f -c -w ./app"})}}},
      .share = (waiting + kernel_outside) / whole};
}

Finding from_text(const Facts& /*facts*/) {
  return {.severity = Severity::warning,
          .summary = "The program spends its time waiting, which gprof does not see",
          .fixes = {{"Use a tool that sees waiting, such as strace -f -c -w"}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::time_off_cpu
