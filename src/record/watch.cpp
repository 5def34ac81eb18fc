#include "record/watch.hpp"

#include <algorithm>
#include <limits>

#include "base/errors.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "host/tracer.hpp"
#include "record/observer.hpp"
#include "record/profile_keeper.hpp"

namespace fprofdoctor::record {

namespace {

/// Emulators, debuggers and the leak checker each need ptrace or SIGPROF for themselves.
bool needs_ptrace(const std::string& word) {
  return starts_with_any(base_name(word), {"wine", "qemu", "valgrind", "gdb", "strace", "ltrace", "sudo"});
}

/// Windows and MinGW's profiling runtime start threads of their own, which do next to nothing.
std::size_t busy_threads(const Trace::Process& process) {
  std::map<int, std::uint64_t> weights;
  std::uint64_t most = 0;
  for (const auto& [key, sample] : process.samples) most = std::max(most, weights[key.thread] += sample.weight);
  return static_cast<std::size_t>(std::ranges::count_if(weights, [&](const auto& thread) {
    return thread.second == most || (thread.second >= 5 && 5 * thread.second >= most);
  }));
}

}  // namespace

std::optional<host::Untraced> objection_to_tracing(const binary::Image& image, const WatchPlan& plan) {
  if (!plan.is_native || std::ranges::any_of(plan.runner, needs_ptrace) || image.needs_library("libasan") ||
      image.needs_library("liblsan") || image.symbol("__asan_init") != nullptr)
    return host::Untraced::would_disturb;
  const std::optional<Path> runner = plan.runner.empty() ? std::nullopt : plan.environment.find(plan.runner[0]);
  if (host::gains_rights(image.path) || (runner && host::gains_rights(*runner)))
    return host::Untraced::would_drop_rights;
  return std::nullopt;
}

RunRecord watch(const binary::Image& program, const WatchPlan& plan) {
  const auto as_command = [&](const Path& file) {
    const Path& start = plan.launcher.empty() ? file : plan.launcher;
    return (start.has_parent_path() ? start : "." / start).string();
  };
  if (plan.runner.empty() && !plan.environment.find(as_command(program.path)))
    throw InputError(fmt::format("{} is not marked as executable: chmod +x",
                                 (plan.launcher.empty() ? program.path : plan.launcher).string()));

  ProfileKeeper keeper(program, plan.environment, plan.scratch, plan.tell);
  Observer observer(keeper, plan.has_timer && program.format != binary::Format::pe);
  host::Command command{.words = plan.runner + Strings{as_command(keeper.program())} + plan.arguments,
                        .environment = keeper.environment(),
                        .deadline_seconds = plan.timeout.value_or(std::numeric_limits<double>::infinity()),
                        .output = plan.output};
  if (plan.enclosure != nullptr) {
    command.directory = host::working_directory();
    command.keep_within(*plan.enclosure);
  }
  host::TracedRun traced = host::run_traced(command, objection_to_tracing(program, plan), observer);

  RunRecord run{.execution = std::move(traced.execution),
                .directory = host::working_directory(),
                .trace = std::move(observer).finish()};
  run.trace.untraced = traced.untraced;
  if (!traced.untraced && run.trace.processes.empty()) run.trace.untraced = host::Untraced::started_elsewhere;
  run.trace.watcher_seconds = traced.tracer_seconds;
  run.trace.polled = traced.polled;
  for (Trace::Process& process : run.trace.processes) {
    if (traced.polled) process.sampled_threads = busy_threads(process);
  }
  run.trace.interrupted = traced.interrupted;
  keeper.collect(run);
  if (!run.trace.lost_rights.empty())
    run.notices.push_back(
        fmt::format("{} ran without its setuid or setgid rights, unless you are root: tracing takes them away",
                    listed(run.trace.lost_rights)));
  return run;
}

}  // namespace fprofdoctor::record
