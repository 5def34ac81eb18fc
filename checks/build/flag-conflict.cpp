#include "analysis/advice.hpp"
#include "formats/flags.hpp"
#include "model/check.hpp"
#include "model/probe.hpp"

namespace fprofdoctor::checks::flag_conflict {

namespace {

Outcome judge(const Facts& facts) {
  const auto& fault = facts.need<BuildFault>();
  if (fault.cause == BuildFault::Cause::compiler || fault.cause == BuildFault::Cause::pg)
    return skipped("the probe fails whatever the flags");
  Finding finding;
  Words flags;
  Changes removal;
  for (const BuildFault::Culprit& culprit : fault.culprits) {
    if (culprit.fails_without_pg) continue;
    flags.push_back(join(culprit.flag));
    removal.push_back(culprit.removal());
    finding.evidence.push_back(
        fmt::format("With {}, the probe {}", flags.back(),
                    culprit.message.empty() ? "builds, and part of what -pg adds is missing." : "does not build:"));
    finding.evidence += culprit.message;
  }
  if (flags.empty()) return passed("no flag conflicts with -pg");

  finding.summary = fmt::format("{} cannot be used together with -pg", listed(flags));
  finding.fixes = {{"Drop " + listed(flags), removal}};
  if (flags == Words{"-fomit-frame-pointer"}) {
    finding.fixes.push_back(
        {"If you cannot remove it, override it at the end of the flags", {add_flag("-fno-omit-frame-pointer")}});
  }
  return finding;
}

Finding from_text(const Facts& facts) {
  return {.summary = "A flag cannot be used together with -pg",
          .fixes = {{"Drop it", flags_to_drop(
                                    facts,
                                    [](std::string_view flag) {
                                      return flag == "-fomit-frame-pointer" || defeats_profiling(flag);
                                    },
                                    "-fomit-frame-pointer", Step::both)}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::flag_conflict
