#include "base/shell.hpp"
#include "checks/rule.hpp"
#include "facts/build_fault.hpp"
#include "toolchain/build.hpp"

namespace fprofdoctor::checks::build_failed {

namespace {

Outcome judge(const Facts& facts) {
  if (facts.setup().sources.empty()) return skipped("no sources were given");
  const auto& fault = facts.need<BuildFault>();
  if (fault.cause == BuildFault::Cause::none) return passed("your sources build");
  if (fault.cause != BuildFault::Cause::sources) return skipped("the probe does not build either");
  const toolchain::Build& build = fault.plainest_failure;
  return Finding{.summary = fmt::format("Your sources do not {}; the compiler and -pg are not at fault",
                                        build.link ? "link" : "compile"),
                 .evidence = Strings{command_text(build.last_step().command)} + build.complaint(),
                 .fixes = {{build.link ? "Name all the source files, and give the libraries with --link-flags"
                                       : "Mend the source, or give the flags that it needs with --flags"}}};
}

}  // namespace

Rule rule() { return {.judge = judge, .causes = {id::underscore_mismatch}, .for_any_profiler = true}; }

}  // namespace fprofdoctor::checks::build_failed
