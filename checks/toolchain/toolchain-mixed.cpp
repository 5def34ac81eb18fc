#include "checks/rule.hpp"
#include "facts/tools.hpp"
#include "toolchain/tool.hpp"

namespace fprofdoctor::checks::toolchain_mixed {

namespace {

/// GCC keeps tools in PREFIX/TARGET, and a distribution keeps LLVM in PREFIX/lib.
bool belongs_with(const toolchain::Tool& tool, const toolchain::Compiler& compiler) {
  const auto is_within = [](const Path& inner, const Path& outer) {
    return inner.generic_string().starts_with(outer.generic_string());
  };
  const bool in_target_folder = tool.installation.parent_path() == compiler.installation &&
                                contains_any(tool.installation.filename().string(), {"-", "mingw"});
  return tool.installation == compiler.installation || in_target_folder ||
         is_within(compiler.installation, tool.installation / "lib") ||
         is_within(tool.installation, compiler.installation / "lib");
}

Outcome judge(const Facts& facts) {
  const auto& compiler = facts.need<toolchain::Compiler>();
  if (compiler.no_answer) return skipped("the compiler does not answer");
  const auto& own = facts.need<OwnTools>();
  Finding finding{.severity = Severity::note, .evidence = {"compiler " + compiler.origin()}, .suspect = true};
  Strings strangers;
  Changes changes;
  const auto* linker = facts.find<toolchain::Linker>();
  if (linker != nullptr && !belongs_with(*linker, compiler)) {
    strangers.emplace_back("the linker");
    finding.evidence.push_back("linker   " + linker->origin());
    if (own.linker) changes.push_back(path_first(own.linker->parent_path()));
  }
  const auto* gprof = facts.find<toolchain::Gprof>();
  if (gprof != nullptr && !belongs_with(*gprof, compiler)) {
    strangers.emplace_back("gprof");
    finding.evidence.push_back("gprof    " + gprof->origin());
    if (own.gprof) changes.push_back(use_gprof({own.gprof->string()}));
  }
  if (strangers.empty()) return passed("the tools come from one installation");

  finding.summary = fmt::format("The compiler comes from one installation, and {} from another", listed(strangers));
  finding.fixes = {changes.empty()
                       ? Fix{"If that causes trouble, install binutils from the same source as the compiler"}
                       : Fix{"Use the tools that came with the compiler", changes}};
  return finding;
}

}  // namespace

Rule rule() { return {.judge = judge, .causes = {id::gprof_unusable}, .for_any_profiler = true}; }

}  // namespace fprofdoctor::checks::toolchain_mixed
