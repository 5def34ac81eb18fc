#include "checks/shared/pg_failure.hpp"

#include "base/triple.hpp"
#include "binary/code.hpp"
#include "facts/build_fault.hpp"
#include "toolchain/build.hpp"
#include "toolchain/tool.hpp"
#include "toolchain/tool_identity.hpp"

namespace fprofdoctor::checks {

PgFailure pg_failure(const Facts& facts) {
  const auto& fault = facts.need<BuildFault>();
  if (fault.cause != BuildFault::Cause::pg) return PgFailure::none;
  const toolchain::Build& build = fault.plainest_failure;
  if (targets_macos(facts.need<toolchain::Compiler>().target)) return PgFailure::refused;
  if (!build.executable)
    return build.link && toolchain::names_profiling_runtime(build.link->all_output()) ? PgFailure::no_runtime
                                                                                      : PgFailure::refused;
  const auto* found = facts.find<binary::Instrumentation>();
  return found != nullptr && found->compiled == binary::Known::yes ? PgFailure::no_runtime : PgFailure::ignored;
}

}  // namespace fprofdoctor::checks
