#include "formats/gmon_reader.hpp"
#include "formats/tool_identity.hpp"
#include "gather/gatherers.hpp"
#include "gather/tools.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

std::string runner_example(const Binary& binary) {
  return binary.format == Format::pe ? "wine" : "\"qemu-ARCH -L SYSROOT\"";
}

Run run_probe_once(const Investigation& facts, const Binary& binary) {
  Run run{.directory = facts.new_folder("run")};
  Command command = facts.tool_command(anchored(facts.setup().runner) + Words{binary.path.string()}, run.directory);
  // A runner may have much to set up on its first start.
  if (!facts.setup().runner.empty()) command.deadline_seconds = facts.setup().timeout.value_or(180);
  command.environment.unset("GMON_OUT_PREFIX");
  run.execution = facts.run(command);
  if (is_file(run.directory / "gmon.out")) run.profiles.push_back(run.directory / "gmon.out");
  return run;
}

/// A busy machine can starve the timer for a moment; a broken one does so every time.
bool was_starved(const Run& run) {
  return !run.profiles.empty() && read_gmon(read_file(run.profiles[0])).samples() < probe_fewest_samples;
}

}  // namespace

Run gather_run(const Investigation& facts) {
  if (!facts.on_probe()) not_applicable("the program was not run");
  const auto& binary = facts.need<Binary>();
  const Words& runner = facts.setup().runner;
  const std::string needs_runner = fmt::format("this machine cannot start a {} program: add --runner {}",
                                               binary.description(), runner_example(binary));
  if (runner.empty() && !runs_natively(binary, facts.need<System>())) not_applicable(needs_runner);
  if (!allows_programs(binary.path.parent_path())) {
    throw InputError(
        fmt::format("programs cannot be started in {}, which is mounted noexec. Set TMPDIR to another folder",
                    binary.path.parent_path().parent_path().parent_path().string()));
  }

  facts.announce("running the probe");
  Run run = run_probe_once(facts, binary);
  for (int retries = 2; retries > 0 && was_starved(run); --retries) run = run_probe_once(facts, binary);
  const bool other_width = binary.machine != machine_of(facts.need<System>().machine);
  if (run.execution.ending == Execution::Ending::not_started && runner.empty() && other_width)
    not_applicable(needs_runner);
  return run;
}

}  // namespace fprofdoctor
