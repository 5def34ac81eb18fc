#include "diagnose/targets/users_run.hpp"

#include "base/shell.hpp"
#include "binary/image.hpp"
#include "binary/platforms.hpp"
#include "diagnose/inputs/wrappers.hpp"
#include "diagnose/targets/stand_in.hpp"
#include "diagnose/targets/stray_results.hpp"
#include "facts/project_build.hpp"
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
      facts.need<binary::Instrumentation>().linked == binary::Known::yes,
      setup.owns_output ? host::Output::as_it_is : host::Output::with_errors};
}

record::RunRecord run_users_program(const Investigation& facts, const Path& built_in) {
  const Setup& setup = facts.setup();
  const auto& image = facts.need<binary::Image>();
  if (setup.is_repeat) {
    Strings settings = users_flags(setup);
    for (const auto& [name, value] : setup.variables) settings.push_back(fmt::format("{}={}", name, value));
    facts.context().tell("running the program again to try a fix, in a copy of this folder" +
                         (settings.empty() ? "" : ", with: " + command_text(settings)));
  }
  facts.announce("");
  // A profile is of no use once its program is gone.
  record::WatchPlan plan = plan_of_run(facts, built_in.empty() ? Path() : facts.new_folder("run"));
  if (const auto* build = facts.find<ProjectBuild>()) {
    for (const auto& [name, value] : build->search_paths) plan.environment.set(name, value);
  }
  if (!record::objection_to_tracing(image, plan)) record::read_before_the_run(facts.need<binary::Module>());
  const StrayResults strays(setup.is_repeat ? Path() : built_in);
  record::RunRecord run = setup.is_repeat ? run_in_stand_in(facts, std::move(plan)) : record::watch(image, plan);
  run.notices += strays.rescue(facts);
  facts.log(run.execution.command, run.execution);
  return run;
}

}  // namespace fprofdoctor::diagnose
