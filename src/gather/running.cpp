#include "analysis/findings.hpp"
#include "analysis/ledger.hpp"
#include "formats/tool_identity.hpp"
#include "gather/gatherers.hpp"
#include "gather/nearby.hpp"
#include "gather/profile_keeper.hpp"
#include "gather/tools.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

std::string runner_advice(const Image& image) {
  return fmt::format("this machine cannot start a {} program: add --runner {}", image.description(),
                     image.format == Format::pe ? "wine" : "\"qemu-ARCH -L SYSROOT\"");
}

Run run_probe_once(const Investigation& facts, const Image& image, bool longer) {
  Run run{.directory = facts.new_folder("run")};
  // The probe looks for this file: a runner need not pass on arguments or variables.
  if (longer) write_scratch_file(run.directory / "longer", "");
  Command command = facts.tool_command(anchored(facts.setup().runner) + Words{image.path.string()}, run.directory);
  // A runner may have much to set up on its first start.
  if (!facts.setup().runner.empty()) command.deadline_seconds = facts.setup().timeout.value_or(180);
  command.environment.unset("GMON_OUT_PREFIX");
  run.execution = facts.run(command);
  // The runtime says nothing when it cannot write all of gmon.out.
  require_room(run.directory);
  if (is_file(run.directory / "gmon.out")) run.profiles.push_back(run.directory / "gmon.out");
  return run;
}

/// A busy machine can starve the timer for a moment; a broken one does so every time.
bool was_starved(const Run& run) {
  return !run.profiles.empty() && read_profile(run.profiles[0]).samples() < probe_fewest_samples;
}

Run run_probe(const Investigation& facts, const Image& image) {
  facts.announce("running the probe");
  Run run = run_probe_once(facts, image, false);
  for (int retries = 2; retries > 0 && was_starved(run); --retries) run = run_probe_once(facts, image, true);
  return run;
}

/// Emulators, debuggers and the leak checker each need ptrace or SIGPROF for themselves.
bool may_trace(const Investigation& facts, const Image& image) {
  const auto needs_ptrace = [](const std::string& word) {
    return starts_with_any(base_name(word), {"wine", "qemu", "valgrind", "gdb", "strace", "ltrace", "sudo"});
  };
  return runs_natively(image, facts.need<System>()) && std::ranges::none_of(facts.setup().runner, needs_ptrace) &&
         !image.needs_library("libasan") && !image.needs_library("liblsan") && image.symbol("__asan_init") == nullptr;
}

Run run_users_program(const Investigation& facts, const Image& image) {
  const Setup& setup = facts.setup();
  const Path& start = setup.launcher.empty() ? image.path : setup.launcher;
  Command command{setup.runner + Words{(start.has_parent_path() ? start : "." / start).string()} + setup.arguments,
                  {},
                  facts.environment(),
                  setup.timeout.value_or(std::numeric_limits<double>::infinity())};
  if (setup.runner.empty() && !facts.environment().find(command.words[0]))
    throw InputError(fmt::format("{} is not marked as executable: chmod +x", start.string()));

  if (facts.workbench().runs_of_program++ > 0) {
    Words settings = users_flags(setup);
    for (const auto& [name, value] : setup.variables) settings.push_back(fmt::format("{}={}", name, value));
    facts.workbench().tell(fmt::format("running the program again to try a fix, with: {}",
                                       settings.empty() ? "no flags of yours" : command_text(settings)));
  }
  ProfileKeeper keeper(image, facts.environment(), setup.subject == Subject::sample ? facts.new_folder("run") : Path(),
                       facts.workbench().tell);
  command.environment = keeper.environment();
  if (keeper.program() != image.path) command.words[setup.runner.size()] = keeper.program().string();
  Watched watched = facts.watch(command, keeper.program(), may_trace(facts, image), keeper.events());
  Run run{
      .execution = std::move(watched.execution), .directory = working_directory(), .watch = std::move(watched.watch)};
  keeper.collect(run);
  return run;
}

}  // namespace

Run gather_run(const Investigation& facts) {
  const Setup& setup = facts.setup();
  if (!facts.for_gprof()) not_applicable("the profiler is " + setup.profiler);
  if (!facts.on_probe() && !setup.run) not_applicable("the program was not run; --run does that");
  const auto& image = facts.need<Image>();
  if (setup.runner.empty() && !runs_natively(image, facts.need<System>())) not_applicable(runner_advice(image));
  if (setup.subject != Subject::build) require_runnable(image.path);
  Run run = facts.on_probe() ? run_probe(facts, image) : run_users_program(facts, image);
  const bool other_width = image.machine != machine_of(facts.need<System>().machine);
  if (run.execution.ending == Execution::Ending::not_started && setup.runner.empty() && other_width)
    not_applicable(runner_advice(image));
  return run;
}

Ledger gather_ledger(const Investigation& facts) {
  facts.need_users_code();
  if (facts.need<Run>().execution.ending == Execution::Ending::not_started) not_applicable("the program did not start");
  if (contains(facts.need<System>().description, "under Wine"))
    not_known("Wine does not tell the CPU time of another process");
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
