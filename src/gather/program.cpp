#include "analysis/code_map.hpp"
#include "analysis/inlining.hpp"
#include "analysis/instrumentation.hpp"
#include "analysis/naming.hpp"
#include "analysis/ownership.hpp"
#include "formats/binary_reader.hpp"
#include "formats/dwarf.hpp"
#include "gather/gatherers.hpp"

namespace fprofdoctor {

namespace {

const DebugInfo& users_debug_info(const Investigation& facts) {
  const auto& info = facts.need<DebugInfo>();
  if (std::ranges::none_of(info.units, &Unit::users)) not_known("the program has no debug information (-g)");
  if (info.file.empty()) not_known("the debug information is in the object files; a .dSYM would make it readable");
  return info;
}

}  // namespace

Binary gather_binary(const Investigation& facts) {
  if (facts.setup().subject != Subject::build) {
    const std::optional<Path>& built = facts.need<Build>().executable;
    if (!built) not_applicable("nothing was built");
    return read_binary(*built);
  }
  if (facts.setup().executable.empty()) not_applicable("no executable was given");
  facts.announce("reading " + facts.setup().executable.string());
  return read_binary(facts.setup().executable);
}

Instrumentation gather_instrumentation(const Investigation& facts) {
  return find_instrumentation(facts.need<Binary>());
}

Scopes gather_scopes(const Investigation& facts) {
  const DebugInfo& info = users_debug_info(facts);
  if (std::ranges::any_of(info.units, [](const Unit& unit) { return !unit.split_file.empty(); }))
    not_known("the routines are described in .dwo files, which are not read");
  return read_scopes(info, facts.need<Binary>());
}

AllScopes gather_all_scopes(const Investigation& facts) {
  return {read_scopes(users_debug_info(facts), facts.need<Binary>(), true)};
}

LineTable gather_line_table(const Investigation& facts) {
  return read_lines(users_debug_info(facts), facts.need<Binary>());
}

Optimisation gather_optimisation(const Investigation& facts) {
  if (auto recorded = recorded_optimisation(facts.need<Binary>(), facts.need<DebugInfo>().units))
    return std::move(*recorded);
  if (const auto* compiler = facts.find<Compiler>()) {
    const Words& flags = facts.setup().compile_flags;
    const bool optimises_unasked = compiler->family == Family::intel && !has_word(flags, "-g");
    return {{optimisation_entry("", flags, optimises_unasked ? "-O2" : "-O0")}, "the command line"};
  }
  not_known("the program does not record its flags; GCC does so with -g or -frecord-gcc-switches");
}

CodeMap gather_code_map(const Investigation& facts) {
  const auto& binary = facts.need<Binary>();
  CodeMap map = map_code(binary, facts.need<Instrumentation>(), [&] { return read_unwind_ranges(binary); });
  mark_users_code(map, binary, facts.need<DebugInfo>().units);
  return map;
}

Naming gather_naming(const Investigation& facts) {
  const auto& map = facts.need<CodeMap>();
  const bool only_debug_info_names_some = std::ranges::any_of(map.routines, [](const Routine& routine) {
    return routine.kind == Routine::Kind::unnamed && routine.has_debug_info && routine.users;
  });
  const Scopes* scopes = only_debug_info_names_some ? facts.find<AllScopes>() : facts.find<Scopes>();
  return make_naming(facts.need<Binary>(), map, scopes != nullptr ? *scopes : Scopes());
}

}  // namespace fprofdoctor
