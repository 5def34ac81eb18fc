#include "binary/image.hpp"
#include "checks/rule.hpp"
#include "checks/shared/advice.hpp"
#include "facts/questions.hpp"
#include "facts/tools.hpp"
#include "host/system.hpp"

namespace fprofdoctor::checks::gprof_missing {

namespace {

constexpr const char* headline = "gprof is not installed, or not on PATH";

Outcome judge(const Facts& facts) {
  if (const Sign message = message_of(facts, MessageKind::no_gprof); message && lacks_program(facts))
    return shown_by(*message,
                    {.summary = headline, .fixes = {{"Install binutils, of which gprof is a part"}, profile_fix()}});
  if (facts.find<CompilerChoice>() == nullptr) facts.need<binary::Image>();
  const auto& choice = facts.need<GprofChoice>();
  if (choice.path) return passed("found " + choice.path->string());

  const bool named = !facts.setup().gprof.empty();
  Finding finding{.summary = named ? "There is no gprof named " + choice.command[0] : headline,
                  .evidence = {named ? "--gprof asks for it, and it is not a program on PATH or at that path."
                                     : "No folder on PATH has a program named gprof."}};
  if (const auto* own = facts.find<OwnTools>(); own != nullptr && own->gprof) {
    finding.fixes.push_back({"Use the gprof that came with the compiler", {use_gprof({own->gprof->string()})}});
  }
  finding.fixes.push_back(install_fix(Package::binutils, facts.need<host::System>()));
  finding.fixes.push_back(profile_fix());
  return finding;
}

}  // namespace

Rule rule() {
  return {.judge = judge,
          .causes = {id::pg_unsupported},
          .effect = Effect::no_gprof,
          .triage = {.explains = {{Symptom::tool_error, if_shown}}}};
}

}  // namespace fprofdoctor::checks::gprof_missing
