#include "analysis/optimisation.hpp"
#include "formats/binary_reader.hpp"
#include "gather/gatherers.hpp"

namespace fprofdoctor {

namespace {

const Module& module_with_source(const Investigation& facts) {
  const auto& module = facts.need<Module>();
  if (module.source_gap() == Module::SourceGap::no_debug_info) not_known("the program has no debug information (-g)");
  if (module.source_gap() == Module::SourceGap::in_objects)
    not_known("the debug information is in the object files; a .dSYM would make it readable");
  return module;
}

}  // namespace

Module gather_module(const Investigation& facts) {
  if (facts.target().can_be_built()) {
    const std::optional<Path>& built = facts.need<Build>().executable;
    if (!built) not_applicable("nothing was built");
    return Module(read_image(*built));
  }
  if (facts.setup().executable.empty()) not_applicable("no executable was given");
  facts.announce("reading " + facts.setup().executable.string());
  return Module(read_image(facts.setup().executable));
}

const Image& gather_image(const Investigation& facts) { return facts.need<Module>().image(); }
const Instrumentation& gather_instrumentation(const Investigation& facts) {
  return facts.need<Module>().instrumentation();
}
const DebugInfo& gather_debug_info(const Investigation& facts) { return facts.need<Module>().debug_info(); }
const CodeMap& gather_code_map(const Investigation& facts) { return facts.need<Module>().code(); }
const Naming& gather_naming(const Investigation& facts) { return facts.need<Module>().naming(); }
const AllScopes& gather_all_scopes(const Investigation& facts) { return module_with_source(facts).all_scopes(); }
const LineTable& gather_line_table(const Investigation& facts) { return module_with_source(facts).lines(); }

const Scopes& gather_scopes(const Investigation& facts) {
  const Module& module = module_with_source(facts);
  if (module.source_gap() == Module::SourceGap::in_split_files)
    not_known("the routines are described in .dwo files, which are not read");
  return module.scopes();
}

Optimisation gather_optimisation(const Investigation& facts) {
  if (auto recorded = recorded_optimisation(facts.need<Image>(), facts.need<DebugInfo>().units))
    return std::move(*recorded);
  if (const auto* compiler = facts.find<Compiler>()) {
    const Words& flags = facts.setup().compile_flags;
    const bool optimises_unasked = compiler->family == Family::intel && !has_word(flags, "-g");
    return {{optimisation_entry("", flags, optimises_unasked ? "-O2" : "-O0")}, "the command line"};
  }
  not_known("the program does not record its flags; GCC does so with -g or -frecord-gcc-switches");
}

}  // namespace fprofdoctor
