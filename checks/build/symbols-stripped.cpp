#include "binary/debug_info.hpp"
#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "toolchain/flags.hpp"

namespace fprofdoctor::checks::symbols_stripped {

namespace {

Outcome judge(const Facts& facts) {
  const auto& image = facts.need<binary::Image>();
  if (image.has_symbol_table) return passed("the program has " + counted(image.symbols.size(), "symbol"));
  if (!facts.for_gprof() && facts.need<binary::DebugInfo>().file != image.path &&
      !facts.need<binary::DebugInfo>().units.empty())
    return passed("the names are in its debug file");
  Finding finding{.summary = fmt::format("The names of the routines were removed from {}",
                                         has_known_answer(facts) ? "the probe" : image.name()),
                  .evidence = {"It has no symbol table: it was linked with -s, or passed through strip.",
                               facts.for_gprof() ? "gprof needs the names, and stops with \"has no symbols\"."
                                                 : "A profiler can then show only addresses."},
                  .reproduction = Changes{add_flag("-s", Step::link)}};
  if (const std::optional<Fix> twin = facts.for_gprof() ? twin_fix(facts) : std::nullopt)
    finding.fixes.push_back(*twin);
  finding.fixes.push_back({"Link again without -s, and do not run strip; no new run is needed",
                           without_link_flags(facts, toolchain::strips_symbols, "-s")});
  return finding;
}

Finding from_text(const Facts& facts) {
  return {
      .summary = "The names of the routines are removed from the program",
      .fixes = {{"Link without -s, and do not run strip", without_link_flags(facts, toolchain::strips_symbols, "-s")}}};
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::debug_file_missing, id::debug_file_mismatch},
          .for_any_profiler = true,
          .from_text = from_text,
          .qualifies_profile = true};
}

}  // namespace fprofdoctor::checks::symbols_stripped
