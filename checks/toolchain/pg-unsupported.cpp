#include "base/shell.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "checks/shared/pg_failure.hpp"
#include "facts/build_fault.hpp"
#include "toolchain/tool.hpp"

namespace fprofdoctor::checks::pg_unsupported {

namespace {

Outcome judge(const Facts& facts) {
  if (const auto* image = facts.find<binary::Image>(); image != nullptr && image->format == binary::Format::macho) {
    return Finding{.summary = "macOS does not support -pg, so gprof cannot be used with this program",
                   .evidence = {"It is a Mach-O program. macOS has had no profiling runtime since 10.9, and gprof "
                                "cannot read the format."},
                   .fixes = {other_profiler_fix(facts)}};
  }
  const auto& fault = facts.need<BuildFault>();
  if (fault.cause == BuildFault::Cause::compiler) return skipped("the compiler fails without -pg as well");
  if (pg_failure(facts) != PgFailure::refused) return passed("the compiler accepts -pg");
  return Finding{.summary = fmt::format("{} does not support -pg, so gprof cannot be used with it",
                                        facts.need<toolchain::Compiler>().name()),
                 .evidence = Strings{fmt::format("The probe builds without -pg. With it, \"{}\" says:",
                                                 command_text(fault.plainest_failure.last_step().command))} +
                             fault.plainest_failure.complaint(),
                 .fixes = ways_around_gprof(facts)};
}

Finding from_text(const Facts& facts) {
  Finding finding{.summary = "This compiler or system does not support -pg", .fixes = recording_fixes(facts)};
  finding.fixes.push_back(other_profiler_fix(facts));
  return finding;
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::pg_unsupported
