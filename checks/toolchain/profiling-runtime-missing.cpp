#include "binary/code.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "checks/shared/pg_failure.hpp"
#include "facts/build_fault.hpp"
#include "facts/tools.hpp"
#include "toolchain/build.hpp"

namespace fprofdoctor::checks::profiling_runtime_missing {

namespace {

constexpr const char* headline = "This C library has no support for gprof";

Outcome judge(const Facts& facts) {
  Finding finding{.summary = headline};
  if (facts.find<CompilerChoice>() == nullptr) {
    const auto& image = facts.need<binary::Image>();
    if (facts.need<binary::Instrumentation>().linked != binary::Known::no)
      return passed("the program has the profiling runtime");
    if (!contains_any(image.loader.interpreter, {"ld-musl", "/system/bin/linker"}))
      return skipped("the program was not linked for profiling");
    finding.evidence = {
        fmt::format("The program is started by {}. That C library never writes gmon.out, whatever the flags.",
                    image.loader.interpreter)};
  } else {
    const toolchain::Build& build = facts.need<BuildFault>().plainest_failure;
    if (pg_failure(facts) != PgFailure::no_runtime)
      return facts.find<binary::Image>() != nullptr ? passed("the profiling runtime links")
                                                    : skipped("nothing was built");
    finding.evidence = build.executable
                           ? Strings{"The probe links with -pg, and gets no code that writes gmon.out."}
                           : Strings{"The probe links without -pg. With it, the linker says:"} + build.complaint();
  }
  finding.fixes = ways_around_gprof(facts);
  finding.fixes.push_back({"Build against glibc when you profile, for example in a Debian container"});
  return finding;
}

Finding from_text(const Facts& facts) {
  Finding finding{.summary = headline, .fixes = recording_fixes(facts)};
  finding.fixes.insert(finding.fixes.end(), {{"Build against glibc when you profile"}, other_profiler_fix(facts)});
  return finding;
}

}  // namespace

Rule rule() { return {.judge = judge, .from_text = from_text}; }

}  // namespace fprofdoctor::checks::profiling_runtime_missing
