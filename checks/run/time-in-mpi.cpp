#include "binary/image.hpp"
#include "binary/library_routines.hpp"
#include "checks/rule.hpp"
#include "facts/questions.hpp"
#include "record/ledger.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::checks::time_in_mpi {

namespace {

Outcome judge(const Facts& facts) {
  need_users_run(facts);
  if (!binary::uses_mpi(facts.need<binary::Image>())) return passed("this is not an MPI program");
  const record::Trace& trace = need_trace(facts);
  const auto& ledger = facts.need<record::Ledger>();
  const auto entry = std::ranges::find(ledger.entries, record::Ledger::Kind::mpi, &record::Ledger::Entry::kind);
  if (entry == ledger.entries.end() || !ledger.exceeds(entry->seconds, 0.03))
    return passed("the ranks spend next to no time in MPI");

  Finding finding{
      .severity = warning_if(ledger.exceeds(entry->seconds, 0.1) && entry->seconds >= 0.1),
      .summary = fmt::format("{} of the CPU time is ranks waiting in MPI, which gprof does not see",
                             percent(entry->seconds, ledger.cpu)),
      .fixes = {{"Share the work more evenly; this shows each routine's least and greatest time over the ranks",
                 {{Change::Kind::show_profile}}}},
      .share = entry->seconds / ledger.cpu};
  for (const record::Trace::Process& process : trace.processes) {
    const auto part = std::ranges::find(entry->parts, process.title(), &record::Ledger::Part::name);
    const double seconds = part == entry->parts.end() ? 0 : part->seconds;
    if (finding.evidence.size() < 16)
      finding.evidence.push_back(fmt::format("{}: {:.2f} s in MPI, {} of its CPU time", process.title(), seconds,
                                             percent(seconds, process.ending.cpu_seconds())));
  }
  finding.evidence.emplace_back("A rank that waits keeps its core busy. Linking MPI statically would not cure that.");
  return finding;
}

}  // namespace

Rule rule() { return {.judge = judge, .causes = {id::ranks_share_cores}}; }

}  // namespace fprofdoctor::checks::time_in_mpi
