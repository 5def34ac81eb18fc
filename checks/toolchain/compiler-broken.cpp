#include "base/shell.hpp"
#include "checks/rule.hpp"
#include "facts/build_fault.hpp"
#include "host/execution.hpp"
#include "toolchain/tool.hpp"

namespace fprofdoctor::checks::compiler_broken {

namespace {

Finding from_flags(const std::vector<BuildFault::BadFlag>& bad_flags) {
  Finding finding;
  Strings flags;
  Changes changes;
  for (const BuildFault::BadFlag& bad : bad_flags) {
    flags.push_back(join(bad.flag));
    changes.push_back(bad.removal());
    for (const std::string& line : bad.message) add_once(finding.evidence, line);
  }
  finding.summary = fmt::format("The compiler fails with {}, even without -pg", listed(flags));
  finding.fixes = {{fmt::format("Correct or drop {}", listed(flags)), changes}};
  return finding;
}

Outcome judge(const Facts& facts) {
  const auto& compiler = facts.need<toolchain::Compiler>();
  const Fix reinstall{
      fmt::format("Mend what stops {} from building any program, or install it again", compiler.name())};
  if (compiler.no_answer) {
    Finding finding{.summary = fmt::format("{} does not even say what it is", compiler.name()), .fixes = {reinstall}};
    finding.evidence =
        Strings{fmt::format("\"{} --version\" {}.", compiler.path.string(), compiler.no_answer->how_it_ended())} +
        first_lines(compiler.no_answer->all_output(), 2);
    return finding;
  }
  const auto& fault = facts.need<BuildFault>();
  std::vector<BuildFault::BadFlag> bad_flags = fault.bad_flags;
  const bool is_flag_conflict = message_of(facts, MessageKind::no_static_pie_start_file).has_value();
  std::erase_if(bad_flags, [&](const BuildFault::BadFlag& bad) {
    return !bad.fails_without_pg || (is_flag_conflict && bad.flag == Strings{"-static-pie"});
  });
  if (!bad_flags.empty()) return from_flags(bad_flags);
  if (fault.cause != BuildFault::Cause::compiler) return passed("it builds a program");

  const host::Execution& step = fault.plainest_failure.last_step();
  Finding finding{.summary = fmt::format("{} cannot build a small program{}", compiler.name(),
                                         step.was_stopped() ? "" : ", even without -pg"),
                  .evidence = Strings{fmt::format("\"{}\" {}:", command_text(step.command), step.how_it_ended())} +
                              fault.plainest_failure.complaint(),
                  .fixes = {reinstall}};
  if (step.ending == host::Execution::Ending::timed_out) {
    finding.fixes.insert(
        finding.fixes.begin(),
        {"See whether it waits for a licence server or a network disk; if it is only slow, raise --timeout"});
  }
  return finding;
}

}  // namespace

Rule rule() { return {.judge = judge, .for_any_profiler = true}; }

}  // namespace fprofdoctor::checks::compiler_broken
