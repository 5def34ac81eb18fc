#include "analysis/advice.hpp"
#include "analysis/pg_failure.hpp"
#include "formats/command_line.hpp"
#include "model/check.hpp"
#include "model/probe.hpp"

namespace fprofdoctor::checks::pg_unsupported {

namespace {

Outcome judge(const Facts& facts) {
  const auto& fault = facts.need<BuildFault>();
  if (fault.cause == BuildFault::Cause::compiler) return skipped("the compiler fails without -pg as well");
  if (pg_failure(facts) != PgFailure::refused) return passed("the compiler accepts -pg");
  return Finding{
      .summary = fmt::format("{} does not support -pg, so gprof cannot be used with it", facts.need<Compiler>().name()),
      .evidence = Words{fmt::format("The probe builds without -pg. With it, \"{}\" says:",
                                    command_text(fault.plainest_failure.last_step().command))} +
                  fault.plainest_failure.complaint(),
      .fixes = ways_around_gprof(facts)};
}

}  // namespace

Rule rule() { return {judge, {}}; }

}  // namespace fprofdoctor::checks::pg_unsupported
