#include "gather/watch.hpp"

#include <algorithm>
#include <limits>

#include "gather/observer.hpp"
#include "gather/profile_keeper.hpp"
#include "host/files.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

/// Emulators, debuggers and the leak checker each need ptrace or SIGPROF for themselves.
bool may_trace(const Image& image, const WatchPlan& plan) {
  const auto needs_ptrace = [](const std::string& word) {
    return starts_with_any(base_name(word), {"wine", "qemu", "valgrind", "gdb", "strace", "ltrace", "sudo"});
  };
  return plan.is_native && std::ranges::none_of(plan.runner, needs_ptrace) && !image.needs_library("libasan") &&
         !image.needs_library("liblsan") && image.symbol("__asan_init") == nullptr;
}

}  // namespace

Run watch(const Image& program, const WatchPlan& plan) {
  const auto as_command = [&](const Path& file) {
    const Path& start = plan.launcher.empty() ? file : plan.launcher;
    return (start.has_parent_path() ? start : "." / start).string();
  };
  if (plan.runner.empty() && !plan.environment.find(as_command(program.path)))
    throw InputError(fmt::format("{} is not marked as executable: chmod +x",
                                 (plan.launcher.empty() ? program.path : plan.launcher).string()));

  ProfileKeeper keeper(program, plan.environment, plan.scratch, plan.tell);
  Observer observer(keeper);
  TracedRun traced = run_traced({plan.runner + Words{as_command(keeper.program())} + plan.arguments,
                                 {},
                                 keeper.environment(),
                                 plan.timeout.value_or(std::numeric_limits<double>::infinity())},
                                may_trace(program, plan), observer);

  Run run{.execution = std::move(traced.execution),
          .directory = working_directory(),
          .watch = std::move(observer).finish()};
  run.watch.untraced = traced.untraced;
  if (!traced.untraced && run.watch.processes.empty()) run.watch.untraced = Untraced::started_elsewhere;
  run.watch.watcher_seconds = traced.tracer_seconds;
  run.watch.interrupted = traced.interrupted;
  keeper.collect(run);
  return run;
}

}  // namespace fprofdoctor
