#include "analysis/advice.hpp"
#include "analysis/findings.hpp"
#include "formats/flags.hpp"
#include "model/check.hpp"

namespace fprofdoctor::checks::symbols_stripped {

namespace {

Outcome judge(const Facts& facts) {
  const auto& binary = facts.need<Binary>();
  if (binary.has_symbol_table) return passed("the program has " + counted(binary.symbols.size(), "symbol"));
  Finding finding{.summary = fmt::format("The names of the routines were removed from {}",
                                         facts.on_probe() ? "the probe" : binary.name()),
                  .evidence = {"It has no symbol table: it was linked with -s, or passed through strip.",
                               "gprof needs the names, and stops with \"has no symbols\"."},
                  .reproduction = Changes{add_flag("-s", Step::link)}};
  if (const std::optional<Fix> twin = twin_fix(facts)) finding.fixes.push_back(*twin);
  finding.fixes.push_back({"Link again without -s, and do not run strip; the gmon.out that you have stays valid",
                           without_link_flags(facts, strips_symbols, "-s")});
  return finding;
}

}  // namespace

Rule rule() { return {judge, {}}; }

}  // namespace fprofdoctor::checks::symbols_stripped
