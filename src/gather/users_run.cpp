#include "gather/users_run.hpp"

#include "formats/command_line.hpp"
#include "formats/tool_identity.hpp"
#include "gather/watch.hpp"

namespace fprofdoctor {

Run run_users_program(const Investigation& facts, const Path& scratch) {
  const Setup& setup = facts.setup();
  const auto& image = facts.need<Image>();
  if (facts.workbench().runs_of_program++ > 0) {
    Words settings = users_flags(setup);
    for (const auto& [name, value] : setup.variables) settings.push_back(fmt::format("{}={}", name, value));
    facts.workbench().tell(fmt::format("running the program again to try a fix, with: {}",
                                       settings.empty() ? "no flags of yours" : command_text(settings)));
  }
  facts.announce("");
  Run run = watch(image, {setup.runner, setup.launcher, setup.arguments, facts.environment(), setup.timeout,
                          runs_natively(image, facts.need<System>()), scratch, facts.workbench().tell});
  facts.log(run.execution.command, run.execution);
  return run;
}

}  // namespace fprofdoctor
