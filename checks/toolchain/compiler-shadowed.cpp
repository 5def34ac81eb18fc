#include "checks/rule.hpp"
#include "facts/tools.hpp"
#include "toolchain/tool.hpp"

namespace fprofdoctor::checks::compiler_shadowed {

namespace {

Outcome judge(const Facts& facts) {
  const auto& compiler = facts.need<toolchain::Compiler>();
  const auto& shadowed = facts.need<ShadowedCompilers>().compilers;
  if (shadowed.empty()) return passed(fmt::format("there is one {} on PATH", compiler.name()));

  Finding finding{.severity = Severity::note,
                  .summary = fmt::format("PATH has {} different programs named {}, and the first hides the rest",
                                         shadowed.size() + 1, compiler.name()),
                  .evidence = {"used   " + compiler.origin()},
                  .suspect = true};
  for (const toolchain::Compiler& later : shadowed) {
    finding.evidence.push_back("hidden " + later.origin());
    finding.fixes.push_back({fmt::format("Put {} first on PATH", later.path.parent_path().string()),
                             {path_first(later.path.parent_path())}});
  }
  return finding;
}

}  // namespace

Rule rule() { return {.judge = judge, .for_any_profiler = true}; }

}  // namespace fprofdoctor::checks::compiler_shadowed
