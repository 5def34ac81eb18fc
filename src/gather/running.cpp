#include "analysis/findings.hpp"
#include "analysis/ledger.hpp"
#include "formats/tool_identity.hpp"
#include "gather/gatherers.hpp"
#include "host/scratch.hpp"

namespace fprofdoctor {

namespace {

std::string runner_advice(const Image& image) {
  return fmt::format("this machine cannot start a {} program: add --runner {}", image.description(),
                     image.format == Format::pe ? "wine" : "\"qemu-ARCH -L SYSROOT\"");
}

}  // namespace

Run gather_run(const Investigation& facts) {
  const Setup& setup = facts.setup();
  if (!facts.for_gprof()) not_applicable("the profiler is " + setup.profiler);
  if (facts.find<KnownAnswer>() == nullptr && !setup.run) not_applicable("the program was not run; --run does that");
  const auto& image = facts.need<Image>();
  if (setup.runner.empty() && !runs_natively(image, facts.need<System>())) not_applicable(runner_advice(image));
  if (facts.target().can_be_built()) require_runnable(image.path);
  Run run = facts.target().run(facts);
  const bool other_width = image.machine != machine_of(facts.need<System>().machine);
  if (run.execution.ending == Execution::Ending::not_started && setup.runner.empty() && other_width)
    not_applicable(runner_advice(image));
  return run;
}

Ledger gather_ledger(const Investigation& facts) {
  need_users_code(facts);
  if (facts.need<Run>().execution.ending == Execution::Ending::not_started) not_applicable("the program did not start");
  if (facts.need<System>().under_wine) not_known("Wine does not tell the CPU time of another process");
  facts.announce("accounting for the time");
  const auto* files = facts.find<Profiles>();
  Ledger ledger = make_ledger(facts.need<Run>(), facts.need<Module>(),
                              files == nullptr ? 0 : static_cast<double>(files->samples()) / files->files[0].gmon.rate);
  for (Ledger::Entry& entry : ledger.entries) {
    if (entry.kind == Ledger::Kind::hooks && facts.find<Totals>() != nullptr)
      entry.parts = hook_time_by_routine(facts, entry.seconds);
  }
  return ledger;
}

}  // namespace fprofdoctor
