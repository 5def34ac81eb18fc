#include "diagnose/targets/builds.hpp"

#include "base/shell.hpp"
#include "binary/signature.hpp"
#include "host/files.hpp"
#include "toolchain/tool.hpp"

namespace fprofdoctor::diagnose {

namespace {

/// A broken compiler can write anything under the program's name.
toolchain::Build checked(toolchain::Build build) {
  if (build.executable && !binary::is_image(host::read_file(*build.executable, binary::sniff_size)))
    build.executable.reset();
  return build;
}

toolchain::BuildPlan plan_for(const Investigation& facts, const Setup& setup) {
  toolchain::BuildPlan plan{facts.need<toolchain::Compiler>(), {}, setup.compile_flags};
  if (!setup.compiler.empty()) plan.compiler.command = setup.compiler;
  for (const Path& source : setup.sources) plan.sources.push_back(source.string());
  for (const Path& object : setup.objects) plan.link_flags.push_back(file_argument(object.string()));
  plan.link_flags += setup.link_flags;
  return plan;
}

}  // namespace

toolchain::Build build_probe_with(const Investigation& facts, const Strings& compile_flags, const Strings& link_flags) {
  return checked(toolchain::build_probe(facts, facts.need<toolchain::Compiler>(), compile_flags, link_flags));
}

toolchain::Build build_sample(const Investigation& facts) {
  return checked(toolchain::build_sources(facts, plan_for(facts, facts.setup())));
}

std::vector<Strings> sample_commands(const Investigation& facts, const Setup& setup) {
  return toolchain::commands_to_type(plan_for(facts, setup));
}

}  // namespace fprofdoctor::diagnose
