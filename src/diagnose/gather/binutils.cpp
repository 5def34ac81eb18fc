#include "binary/platforms.hpp"
#include "diagnose/gather/gatherers.hpp"
#include "diagnose/target.hpp"
#include "host/environment.hpp"
#include "host/platform.hpp"
#include "toolchain/find_tool.hpp"
#include "toolchain/tool_identity.hpp"

namespace fprofdoctor::diagnose {

namespace {

std::string tool_prefix(const toolchain::Compiler& compiler) {
  const std::optional<toolchain::CompilerName> name =
      toolchain::parse_compiler_name(host::program_name(compiler.name()));
  return name ? name->prefix : "";
}

std::optional<Path> tool_in(const Path& folder, const std::string& name, const toolchain::Compiler& compiler,
                            const Investigation& facts) {
  if (std::optional<Path> prefixed = host::program_at(folder / (tool_prefix(compiler) + name), facts.environment()))
    return prefixed;
  return host::program_at(folder / name, facts.environment());
}

std::optional<Path> gprof_for_target(const Investigation& facts) {
  const auto* image = facts.find<binary::Image>();
  if (image == nullptr || binary::runs_natively(*image, facts.need<host::System>())) return std::nullopt;
  for (const Path& path : facts.environment().find_matching(toolchain::is_gprof_name)) {
    if (binary::is_target_of(path.filename().string(), *image)) return path;
  }
  return std::nullopt;
}

}  // namespace

GprofChoice gather_gprof_choice(const Investigation& facts) {
  if (!facts.for_gprof() || !facts.target().is_here()) not_applicable("gprof is not examined");
  const host::Environment& environment = facts.environment();
  if (const Strings& named = facts.setup().gprof; !named.empty()) return {named, environment.find(named[0])};
  std::optional<Path> path;
  if (const auto* compiler = facts.find<toolchain::Compiler>()) {
    if (Path(compiler->command[0]).has_parent_path())
      path = tool_in(compiler->path.parent_path(), "gprof", *compiler, facts);
    if (!path && !tool_prefix(*compiler).empty()) path = environment.find(tool_prefix(*compiler) + "gprof");
  }
  if (const std::optional<Path> for_target = gprof_for_target(facts); for_target && (!path || path->stem() == "gprof"))
    path = for_target;
  if (path) return {toolchain::shortest_command(facts, *path), path};
  return {{"gprof"}, environment.find("gprof")};
}

toolchain::Gprof gather_gprof(const Investigation& facts) {
  const auto& choice = facts.need<GprofChoice>();
  if (!choice.path) not_applicable("there is no gprof");
  return {toolchain::identify_tool(facts, choice.command, *choice.path)};
}

toolchain::Linker gather_linker(const Investigation& facts) {
  const auto& compiler = facts.need<toolchain::Compiler>();
  if (compiler.no_answer) not_known("the compiler does not answer");
  std::string name = "ld";
  for (const std::string& flag : facts.setup().link_flags) {
    if (flag.starts_with("-fuse-ld=")) name = "ld." + flag.substr(flag.find('=') + 1);
  }
  if (compiler.family == Family::gnu || compiler.family == Family::clang) {
    const Strings answer =
        first_lines(facts.ask(compiler.invocation() + Strings{"-print-prog-name=" + name}).output, 1);
    if (!answer.empty()) name = answer[0];
  }
  const std::optional<Path> path = facts.environment().find(name);
  if (!path) not_known("the compiler's linker was not found");
  return {toolchain::identify_tool(facts, {name}, *path)};
}

OwnTools gather_own_tools(const Investigation& facts) {
  const auto& compiler = facts.need<toolchain::Compiler>();
  const Path folder = compiler.installation / "bin";
  return {tool_in(folder, "gprof", compiler, facts), tool_in(folder, "ld", compiler, facts)};
}

}  // namespace fprofdoctor::diagnose
