#include "analysis/advice.hpp"
#include "analysis/findings.hpp"
#include "analysis/naming.hpp"
#include "formats/library_routines.hpp"
#include "model/check.hpp"

namespace fprofdoctor::checks::time_in_libraries {

namespace {

Outcome judge(const Facts& facts) {
  if (facts.on_probe()) return skipped("it depends on your code");
  const Binary& binary = need_program(facts);
  if (facts.need<Instrumentation>().linked == Known::no) return skipped("the program was not linked with -pg");
  Words routines;
  bool fortran = false;
  const auto add = [&](std::string_view symbol) {
    const std::string intrinsic = intrinsic_of(symbol);
    add_once(routines, intrinsic.empty() ? source_name(symbol, {}).name : intrinsic);
    fortran = fortran || symbol.starts_with("_gfortran");
  };
  const auto* truth = facts.find<TrueProfile>();
  for (const std::size_t stub :
       routines_where(facts, [](const Routine& routine) { return routine.kind == Routine::Kind::stub; })) {
    const std::string_view symbol = facts.need<CodeMap>().routines[stub].symbol;
    if (truth != nullptr && truth->samples[stub] > 0 && !symbol.empty() && !contains(symbol, "mcount")) add(symbol);
  }
  for (const Import& import : binary.imports) {
    if (can_be_costly(import.name)) add(import.name);
  }
  if (routines.empty()) return passed("the program calls no costly routine in a shared library");
  return Finding{.severity = Severity::note,
                 .confidence = Confidence::possible,
                 .summary = "gprof does not see time in shared libraries, and this program uses some",
                 .evidence = {fmt::format("It calls {}. Time spent there is in no row, and not in the total.",
                                          listed(routines, 6))},
                 .fixes = static_link_fixes(binary, fortran)};
}

}  // namespace

Rule rule() { return {judge, {}}; }

}  // namespace fprofdoctor::checks::time_in_libraries
