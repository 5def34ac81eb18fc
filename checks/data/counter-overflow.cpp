#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "gprof/gmon/gmon.hpp"
#include "gprof/gmon/layout.hpp"
#include "record/ledger.hpp"

namespace fprofdoctor::checks::counter_overflow {

namespace {

Fix shorter_run_fix() { return {"Profile a run of under ten minutes, or several such runs"}; }

Outcome judge(const Facts& facts) {
  const auto& profiles = facts.need<gprof::GmonFiles>();
  if (profiles.first_damaged() != nullptr) return skipped("the profile is damaged");
  std::map<std::pair<Address, std::uint32_t>, std::uint64_t> buckets;
  std::map<std::pair<Address, Address>, std::uint64_t> arcs;
  std::uint64_t fullest = 0;
  std::uint64_t fullest_sum = 0;
  std::uint64_t busiest_sum = 0;
  const bool several = profiles.files.size() > 1;
  for (const gprof::GmonFile& file : profiles.files) {
    // Only a repaired file has several tables, and it continues a full bucket in the next.
    const bool continues = file.gmon.histograms.size() > 1;
    for (const gprof::Histogram& histogram : file.gmon.histograms) {
      for (const gprof::Bucket& bucket : histogram.filled) {
        if (!continues) fullest = std::max<std::uint64_t>(fullest, bucket.samples);
        if (several)
          fullest_sum = std::max(fullest_sum, buckets[{histogram.range.start, bucket.index}] += bucket.samples);
      }
    }
    for (std::size_t i = 0; several && i < file.gmon.arcs.size(); ++i) {
      const gprof::Arc& arc = file.gmon.arcs[i];
      busiest_sum = std::max(busiest_sum, arcs[{arc.from, arc.self}] += arc.count);
    }
  }

  const double rate = profiles.files[0].gmon.rate;
  const std::string limit = fmt::format("A counter in gmon.out holds {:.0f} s, and then starts again from zero.",
                                        gprof::gmon_layout::bucket_limit / rate);
  if (fullest_sum > gprof::gmon_layout::bucket_limit || busiest_sum > gprof::gmon_layout::count_limit) {
    const std::string excess =
        fullest_sum > gprof::gmon_layout::bucket_limit
            ? fmt::format("Over the files, one place has {:.0f} s. {}", static_cast<double>(fullest_sum) / rate, limit)
            : fmt::format("Over the files, one call is made {} times. A count in gmon.out holds {}.",
                          with_commas(busiest_sum), with_commas(gprof::gmon_layout::count_limit));
    return Finding{.severity = Severity::warning,
                   .summary = "Merging these files with gprof -s would overflow a counter",
                   .evidence = {excess},
                   .fixes = {{"List all the files on gprof's command line, and do not use -s"}, repair_fix()}};
  }
  // A watched run was counted a second time, in wider counters.
  const auto* ledger = facts.find<record::Ledger>();
  if (ledger != nullptr &&
      ledger->seconds_of(record::Ledger::Kind::seen) - ledger->sampled >
          0.9 * gprof::gmon_layout::bucket_limit / rate &&
      !several) {
    return Finding{.severity = Severity::warning,
                   .confidence = Confidence::likely,
                   .summary = "A time counter has wrapped, so the hottest code has lost time",
                   .evidence = {fmt::format("The program spent {:.0f} s in its own code, and gmon.out holds {:.0f} s.",
                                            ledger->seconds_of(record::Ledger::Kind::seen), ledger->sampled),
                                limit},
                   .fixes = {shorter_run_fix()}};
  }
  if (fullest == gprof::gmon_layout::bucket_limit) {
    return Finding{.severity = Severity::warning,
                   .confidence = Confidence::likely,
                   .summary = "A time counter is full, so the hottest code has lost time",
                   .evidence = {limit},
                   .fixes = {shorter_run_fix()}};
  }
  // What has wrapped looks like any other count.
  if (fullest > gprof::gmon_layout::bucket_limit / 2)
    return unknown(fmt::format("one counter is at {} of its limit, and a hotter one may have wrapped",
                               percent(static_cast<double>(fullest), gprof::gmon_layout::bucket_limit)));
  return passed("no counter is near its limit");
}

}  // namespace

Rule rule() { return {.judge = judge, .causes = {id::gmon_overwritten}}; }

}  // namespace fprofdoctor::checks::counter_overflow
