#include "record/watch.hpp"

#include <algorithm>
#include <limits>

#include "base/errors.hpp"
#include "base/shell.hpp"
#include "host/files.hpp"
#include "host/platform.hpp"
#include "host/tracer.hpp"
#include "record/observer.hpp"
#include "record/profile_keeper.hpp"
#include "record/recorder.hpp"

namespace fprofdoctor::record {

namespace {

/// Emulators and debuggers need ptrace or SIGPROF for themselves.
bool needs_ptrace(const std::string& word) {
  return starts_with_any(base_name(word), {"wine", "qemu", "valgrind", "gdb", "strace", "ltrace", "sudo"});
}

/// Tells both of each event. The recorder lets a thread that stands go on.
class Listeners final : public host::TraceListener {
 public:
  Listeners(Observer& observer, Recorder& recorder) : observer_(observer), both_{&observer, &recorder} {}

  void on_sampling(host::Sampling way) override { tell(&TraceListener::on_sampling, way); }
  void on_exec(int process) override { tell(&TraceListener::on_exec, process); }
  void on_birth(int child) override { tell(&TraceListener::on_birth, child); }
  void on_found(int thread) override { tell(&TraceListener::on_found, thread); }
  void on_exiting(int thread, const host::Execution& ending) override {
    tell(&TraceListener::on_exiting, thread, ending);
  }
  void on_unsampled(int thread, host::Unsampled what, double seconds) override {
    tell(&TraceListener::on_unsampled, thread, what, seconds);
  }
  void on_last_clock(int thread, double seconds) override { tell(&TraceListener::on_last_clock, thread, seconds); }
  void on_warning() override { tell(&TraceListener::on_warning); }
  void look_around() override { tell(&TraceListener::look_around); }
  bool on_tick(const host::Tick& tick, const std::function<void()>& resume) override {
    const bool wants_second_look = both_.back()->on_tick(tick, resume);
    observer_.on_tick(tick, [] {});
    return wants_second_look;
  }
  [[nodiscard]] bool wants_steps(const host::Tick& tick) const override { return both_.back()->wants_steps(tick); }
  void on_steps(host::Stepper& thread) override { both_.back()->on_steps(thread); }
  void on_unwatched_end() override { observer_.on_unwatched_end(); }
  [[nodiscard]] std::vector<int> running_processes() const override { return observer_.running_processes(); }

 private:
  void tell(auto event, const auto&... details) {
    for (TraceListener* listener : both_) (listener->*event)(details...);
  }

  Observer& observer_;
  std::array<TraceListener*, 2> both_;
};

}  // namespace

std::optional<host::Untraced> objection_to_tracing(const binary::Image& image, const WatchPlan& plan) {
  if (plan.ranks_record_themselves) return host::Untraced::started_elsewhere;
  if (!plan.is_native || std::ranges::any_of(plan.runner, needs_ptrace)) return host::Untraced::would_disturb;
  const std::optional<Path> runner = plan.runner.empty() ? std::nullopt : plan.environment.find(plan.runner[0]);
  if (host::gains_rights(image.path) || (runner && host::gains_rights(*runner)))
    return host::Untraced::would_drop_rights;
  if (image.needs_library("libasan") || image.needs_library("liblsan") || image.symbol("__asan_init") != nullptr)
    return host::Untraced::has_leak_checker;
  return std::nullopt;
}

RunRecord watch(const binary::Image& program, const WatchPlan& plan) {
  const auto as_command = [&](const Path& file) {
    const Path& start = plan.launcher.empty() ? file : plan.launcher;
    return (start.has_parent_path() ? start : "." / start).string();
  };
  if (plan.runner.empty() && !plan.environment.find(as_command(program.path))) {
    const std::string file = (plan.launcher.empty() ? program.path : plan.launcher).string();
    throw InputError(
        fmt::format("{} is not marked as executable. To mark it: chmod +x {}", file, shell_word(file_argument(file))));
  }

  ProfileKeeper keeper(program, plan.environment, plan.scratch, plan.tell);
  host::Command command{.words = plan.runner + Strings{as_command(keeper.program())} + plan.arguments,
                        .environment = keeper.environment(),
                        .deadline_seconds = plan.timeout.value_or(std::numeric_limits<double>::infinity()),
                        .output = plan.output};
  if (plan.enclosure != nullptr) {
    command.directory = host::working_directory();
    command.keep_within(*plan.enclosure);
  }
  RunRecord so_far{.is_finished = false};
  const auto checkpoint = [&](Samples samples, double moment, host::Sampling way) {
    so_far.trace = {.samples = std::move(samples), .sampling = way};
    so_far.execution.wall_seconds = moment;
    plan.checkpoint(so_far);
  };
  Observer observer(keeper);
  Recorder recorder(host::absolute_path(keeper.program()),
                    plan.checkpoint ? Recorder::Checkpoint(checkpoint) : nullptr);
  Listeners listeners(observer, recorder);
  host::TracedRun traced = host::run_traced(command, objection_to_tracing(program, plan), listeners);

  RunRecord run{.execution = std::move(traced.execution),
                .directory = host::working_directory(),
                .trace = std::move(observer).finish()};
  run.trace.samples = recorder.finish(run.execution.cpu_seconds());
  run.trace.sampling = recorder.way();
  run.checkpoint = std::move(so_far.checkpoint);
  run.libraries = so_far.libraries;
  run.trace.untraced = traced.untraced;
  const bool was_followed = run.trace.traced() || (run.trace.recorded() && !plan.runner.empty());
  if (was_followed && run.trace.processes.empty() && program.has_code_bytes())
    std::tie(run.trace.untraced, run.trace.sampling) =
        std::pair(host::Untraced::started_elsewhere, host::Sampling::none);
  run.trace.watcher_seconds = traced.tracer_seconds;
  run.trace.polled = traced.polled;
  run.trace.interrupted = traced.interrupted;
  keeper.collect(run);
  run.notices += so_far.notices;
  if (!traced.untraced && !run.trace.lost_rights.empty())
    run.notices.push_back(
        fmt::format("{} ran without its setuid or setgid rights, unless you are root: recording takes them away",
                    listed(run.trace.lost_rights)));
  return run;
}

}  // namespace fprofdoctor::record
