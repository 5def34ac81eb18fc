#include "diagnose/targets/users_run.hpp"

#include "base/shell.hpp"
#include "binary/image.hpp"
#include "binary/platforms.hpp"
#include "diagnose/inputs/wrappers.hpp"
#include "host/system.hpp"
#include "record/recording.hpp"
#include "record/watch.hpp"

namespace fprofdoctor::diagnose {

record::WatchPlan plan_of_run(const Investigation& facts, const Path& scratch) {
  const Setup& setup = facts.setup();
  return {
      setup.runner,
      setup.launcher.empty() ? libtool_wrapper_of(facts.need<binary::Image>().path).value_or(Path()) : setup.launcher,
      setup.arguments,
      facts.environment(),
      setup.timeout,
      binary::runs_natively(facts.need<binary::Image>(), facts.need<host::System>()),
      scratch,
      facts.context().tell,
      facts.need<binary::Instrumentation>().linked == binary::Known::yes};
}

record::RunRecord run_users_program(const Investigation& facts, const Path& scratch) {
  const Setup& setup = facts.setup();
  const auto& image = facts.need<binary::Image>();
  if (facts.context().runs_of_program++ > 0) {
    Strings settings = users_flags(setup);
    for (const auto& [name, value] : setup.variables) settings.push_back(fmt::format("{}={}", name, value));
    facts.context().tell("running the program again to try a fix" +
                         (settings.empty() ? "" : ", with: " + command_text(settings)));
  }
  facts.announce("");
  const record::WatchPlan plan = plan_of_run(facts, scratch);
  if (!record::objection_to_tracing(image, plan)) record::read_before_the_run(facts.need<binary::Module>());
  record::RunRecord run = record::watch(image, plan);
  facts.log(run.execution.command, run.execution);
  return run;
}

}  // namespace fprofdoctor::diagnose
