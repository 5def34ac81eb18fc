#include "analysis/pg_failure.hpp"

#include "formats/tool_identity.hpp"
#include "model/code.hpp"
#include "model/probe.hpp"

namespace fprofdoctor {

bool names_profiling_runtime(std::string_view message) {
  return contains_any(
      message, {"mcount", "__fentry__", "monstartup", "gcrt0", "gcrt1", "gcrt2", "grcrt1", "-lgmon", "-lc_p", "-lm_p"});
}

PgFailure pg_failure(const Facts& facts) {
  const auto& fault = facts.need<BuildFault>();
  if (fault.cause != BuildFault::Cause::pg) return PgFailure::none;
  const Build& build = fault.plainest_failure;
  if (targets_macos(facts.need<Compiler>().target)) return PgFailure::refused;
  if (!build.executable)
    return build.link && names_profiling_runtime(build.link->all_output()) ? PgFailure::no_runtime : PgFailure::refused;
  const auto* found = facts.find<Instrumentation>();
  return found != nullptr && found->compiled == Known::yes ? PgFailure::no_runtime : PgFailure::ignored;
}

}  // namespace fprofdoctor
