#include "base/triple.hpp"
#include "binary/platforms.hpp"
#include "diagnose/gather/gatherers.hpp"
#include "diagnose/target.hpp"
#include "diagnose/targets/users_run.hpp"
#include "facts/questions.hpp"
#include "host/execution.hpp"
#include "host/files.hpp"
#include "host/scratch.hpp"
#include "record/make_ledger.hpp"

namespace fprofdoctor::diagnose {

namespace {

std::string runner_advice(const binary::Image& image) {
  return fmt::format("this machine cannot start a {} program: add --runner {}", image.description(),
                     image.format == binary::Format::pe ? "wine" : "\"qemu-ARCH -L SYSROOT\"");
}

}  // namespace

record::RunRecord gather_run(const Investigation& facts) {
  const Setup& setup = facts.setup();
  if (!facts.for_gprof()) not_applicable("the profiler is " + setup.profiler);
  if (facts.find<toolchain::KnownAnswer>() == nullptr && !setup.run)
    not_applicable("the program was not run; --run does that");
  const auto& image = facts.need<binary::Image>();
  if (setup.runner.empty() && !binary::runs_natively(image, facts.need<host::System>()))
    not_applicable(runner_advice(image));
  if (facts.target().makes_program()) host::require_runnable(image.path);
  record::RunRecord run = facts.target().run(facts);
  const bool other_width = image.machine != machine_of(facts.need<host::System>().machine);
  if (run.execution.ending == host::Execution::Ending::not_started && setup.runner.empty() && other_width)
    not_applicable(runner_advice(image));
  return run;
}

record::Recording gather_recording(const Investigation& facts) {
  need_users_code(facts);
  const auto& run = facts.need<record::RunRecord>();
  if (run.execution.ending == host::Execution::Ending::not_started)
    not_applicable("the program " + run.execution.how_it_ended());
  if (!run.trace.recorded()) not_known("the run could not be recorded, since " + text_of(*run.trace.untraced));
  facts.announce("naming the stacks");
  record::Recording recording = recording_of(run, facts.setup(), facts.environment(), &facts.need<binary::Module>(),
                                             facts.find<profile::Profile>());
  if (!facts.setup().recording.empty()) record::save(recording, facts.setup().recording, run.checkpoint);
  return recording;
}

RecordedRun gather_recorded_run(const Investigation& facts) {
  if (!facts.setup().recorded.profile) not_applicable("no recording was given");
  return facts.setup().recorded;
}

record::Ledger gather_ledger(const Investigation& facts) {
  if (facts.find<Account>() != nullptr) return times_of(facts).value;
  need_users_code(facts);
  if (facts.need<record::RunRecord>().execution.ending == host::Execution::Ending::not_started)
    not_applicable("the program did not start");
  facts.announce("accounting for the time");
  const auto* files = facts.find<gprof::GmonFiles>();
  const auto* recording = facts.find<record::Recording>();
  return record::make_ledger(facts.need<record::RunRecord>(),
                             recording != nullptr ? recording->profile : profile::Profile(),
                             files == nullptr ? 0 : static_cast<double>(files->samples()) / files->files[0].gmon.rate);
}

}  // namespace fprofdoctor::diagnose
