#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/build_fault.hpp"
#include "toolchain/flags.hpp"

namespace fprofdoctor::checks::flag_conflict {

namespace {

Outcome judge(const Facts& facts) {
  const auto& fault = facts.need<BuildFault>();
  if (fault.cause == BuildFault::Cause::compiler || fault.cause == BuildFault::Cause::pg)
    return skipped("the probe fails whatever the flags");
  Finding finding;
  Strings flags;
  Changes removal;
  for (const BuildFault::BadFlag& bad : fault.bad_flags) {
    if (bad.fails_without_pg) continue;
    flags.push_back(join(bad.flag));
    removal.push_back(bad.removal());
    finding.evidence.push_back(
        fmt::format("With {}, the probe {}", flags.back(),
                    bad.message.empty() ? "builds, and part of what -pg adds is missing." : "does not build:"));
    finding.evidence += bad.message;
  }
  if (flags.empty()) return passed("no flag conflicts with -pg");

  finding.summary = fmt::format("{} cannot be used together with -pg", listed(flags));
  finding.fixes = {{"Drop " + listed(flags), removal}};
  if (flags == Strings{"-fomit-frame-pointer"}) {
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
                                      return flag == "-fomit-frame-pointer" || toolchain::defeats_profiling(flag);
                                    },
                                    "-fomit-frame-pointer", Step::both)}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::flag_conflict
