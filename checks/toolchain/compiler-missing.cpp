#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "facts/tools.hpp"
#include "host/system.hpp"
#include "toolchain/tool.hpp"
#include "toolchain/tool_identity.hpp"

namespace fprofdoctor::checks::compiler_missing {

namespace {

Outcome judge(const Facts& facts) {
  if (const auto messages = messages_of(facts, MessageKind::no_compiler); !messages.empty() && lacks_program(facts))
    return shown_by(messages[0].source, {.summary = "There is no compiler named " + messages[0].value.subject,
                                         .fixes = {{"Install it, or add its bin folder to PATH"}}});
  const auto& choice = facts.need<CompilerChoice>();
  if (choice.path) return passed("found " + choice.path->string());

  const std::string& name = choice.command[0];
  Finding finding{.summary = choice.origin.empty() ? "There is no compiler on PATH"
                                                   : fmt::format("There is no compiler named {}", name)};
  finding.evidence = {choice.origin.empty() ? "Looked for gfortran, other Fortran compilers, cc, gcc and clang."
                                            : fmt::format("{} asks for it, and {}.", choice.origin,
                                                          Path(name).has_parent_path() ? "that is not a program"
                                                                                       : "no folder on PATH has it")};
  const auto& others = facts.need<CompilersOnPath>().compilers;
  if (const auto other = std::ranges::find(others, Family::gnu, &toolchain::Compiler::family); other != others.end()) {
    finding.fixes.push_back(
        {fmt::format("Use {}, which is installed", other->title()), {use_compiler(other->command)}});
  }
  const std::optional<toolchain::CompilerName> known = toolchain::parse_compiler_name(name);
  if (known && known->prefix.empty() && is_one_of(known->base, {"gfortran", "f95", "gcc", "cc", "g++", "c++"})) {
    finding.fixes.push_back(install_fix(static_cast<Package>(known->language), facts.need<host::System>()));
  } else {
    finding.fixes.push_back(
        {fmt::format("Install {}, or load its module, or give its full path to --compiler", base_name(name))});
  }
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge, .for_any_profiler = true, .triage = {.explains = {{Symptom::build_fails, if_shown}}}};
}

}  // namespace fprofdoctor::checks::compiler_missing
