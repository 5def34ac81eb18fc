#include "report/ledger.hpp"

#include "report/terminal/profile_text.hpp"

namespace fprofdoctor::report {

Strings ledger_lines(const record::Ledger& ledger) {
  Strings lines{fmt::format("{:.2f} s by the clock, {:.2f} s of CPU time, {:.2f} s in gmon.out", ledger.wall,
                            ledger.cpu, ledger.sampled)};
  if (ledger.whole > 1.1 * ledger.wall + 0.05)
    lines.push_back(fmt::format("{:.2f} s in all, over its processes and threads", ledger.whole));
  for (const record::Ledger::Entry& entry : ledger.entries) {
    const double share = ledger.whole > 0 ? entry.seconds / ledger.whole : 0;
    if (entry.seconds < 0.005 && entry.kind != record::Ledger::Kind::seen) continue;
    lines.push_back(fmt::format("{:4.0f}%  {}  {:7.2f} s  {}", 100 * share, bar(share), entry.seconds, entry.name));
    for (const record::Ledger::Part& part : entry.parts) {
      if (part.seconds >= 0.02 * ledger.whole || entry.kind == record::Ledger::Kind::mpi)
        lines.push_back(fmt::format("{:29}{:7.2f} s    {}", "", part.seconds, part.name));
    }
  }
  if (ledger.ticks > 0)
    lines.push_back(fmt::format("Shares of CPU time are within {:.2f} s ({}).", ledger.error_seconds(),
                                counted(ledger.ticks, "tick")));
  if (ledger.exceeds(ledger.kernel, 0.02)) {
    Strings rows;
    for (const record::Ledger::Part& row : ledger.kernel_in_rows)
      rows.push_back(fmt::format("{} ({:.2f} s)", row.name, row.seconds));
    lines.push_back(fmt::format("Within these, {:.2f} s is in the kernel{}.", ledger.kernel,
                                rows.empty() ? "" : "; gprof charges some to " + listed(rows)));
  }
  if (!ledger.saw_ticks())
    lines.push_back(fmt::format("Not seen: which libraries took the unsampled time, since {}.", ledger.blind_because));
  return lines;
}

}  // namespace fprofdoctor::report
