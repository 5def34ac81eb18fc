// Follows the processes of a run: their births, their ends and their signals. That needs no privilege and no preloaded
// library.
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <future>
#include <thread>
#include <utility>

#include "host/execution.hpp"
#include "host/platform.hpp"
#include "host/posix/child.hpp"
#include "host/posix/heap.hpp"
#include "host/posix/perf_follower.hpp"
#include "host/posix/ptrace.hpp"
#include "host/posix/run_signals.hpp"
#include "host/posix/signals.hpp"
#include "host/proc.hpp"
#include "host/process.hpp"
#include "host/runtime_messages.hpp"
#include "host/stopwatch.hpp"
#include "host/tracer.hpp"

namespace fprofdoctor::host {

namespace {

/// A program that stops without end must not keep the rest from its turn.
constexpr int most_events = 64;

/// Copies the program's standard error to the real one and to the doctor. It is a process of its own, so that the
/// program can go on writing if the doctor dies.
void start_relay(Pipe& from_program, Pipe& to_doctor, TraceListener& listener) {
  const pid_t doctor = getpid();
  if (fork() != 0) return;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) std::signal(signal, SIG_IGN);
  for (const int signal : jobs_signals) std::signal(signal, SIG_IGN);
  from_program.close_write_end();
  for (const int unused : {STDIN_FILENO, STDOUT_FILENO, to_doctor.read_end()}) close(unused);
  std::array<char, 65536> bytes{};
  for (pollfd input{from_program.read_end(), POLLIN, 0}; poll(&input, 1, -1) >= 0 || errno == EINTR;) {
    const ssize_t size = read(input.fd, bytes.data(), bytes.size());
    if (size == 0) break;
    write_all(STDERR_FILENO, bytes.data(), size);
    write_all(to_doctor.write_end(), bytes.data(), size);
  }
  if (getppid() != doctor) listener.on_unwatched_end();
  _exit(0);
}

Execution usage_of_ended_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  Execution sum;
  record_usage(sum, usage);
  return sum;
}

/// Follows one run to its end.
class Tracer {
 public:
  Tracer(TraceListener& listener, double deadline)
      : listener_(listener), tracees_(listener, Stepping::allowed), deadline_(deadline) {}

  /// Before the process has called exec.
  void attach(pid_t root, std::optional<Untraced> objection) {
    untraced_ = objection ? objection : tracees_.attach(root);
    if (untraced_ != Untraced::refused && untraced_ != Untraced::has_leak_checker) return;
    if (!follower_.emplace(listener_).attach(root)) follower_.reset();
  }

  TracedRun follow(pid_t root, bool was_attached) && {
    root_ = root;
    if (!was_attached) {
      untraced_ = Untraced::bare_script;
      follower_.reset();
      listener_.on_sampling(Sampling::none);
    }
    if (untraced_ && !follower_) listener_.on_exec(root);
    for (auto [next_look, events] = std::pair(0.0, most_events);;) {
      // Asking for an event costs time for each thread of the run.
      const bool may_have_events = drain_wakeups() || events == most_events;
      events = 0;
      while (may_have_events && events < most_events && take_next_event()) ++events;
      if (const double now = clock_.seconds(); now > next_look) next_look = look_around(listener_, now);
      pass_on_interruption();
      if (signals_.attend(root_ended_ ? 0 : root_, untraced_.has_value())) listener_.on_warning();
      enforce_deadline();
      if (finished()) return std::move(*this).result();
      attend(events < most_events ? next_look - clock_.seconds() : 0);
    }
  }

 private:
  void attend(double seconds) {
    if (follower_) {
      follower_->attend(seconds);
    } else {
      tracees_.attend(seconds);
    }
  }

  [[nodiscard]] bool finished() const {
    const auto holds_the_run = [](pid_t process) { return getsid(process) == getsid(0); };
    return root_ended_ && pending_signal_ == 0 &&
           (killed_ ||
            (std::ranges::none_of(listener_.running_processes(), holds_the_run) && !signals_.some_are_ending()));
  }

  /// False if there is none.
  bool take_next_event() {
    // Looked at while it is still a zombie, a process that is not traced tells how long it waited for a core.
    siginfo_t news{};
    if (untraced_ &&
        (waitid(P_PID, static_cast<id_t>(root_), &news, WEXITED | WNOWAIT | WNOHANG) != 0 || news.si_pid == 0))
      return false;
    if (follower_) follower_->attend(0);
    if (untraced_) listener_.on_exiting(root_, ending_of(news));
    tracees_.look_for_silent_end();
    int status = 0;
    // wait4 would add up the times of all threads at each stop.
    const pid_t id = waitpid(untraced_ ? root_ : -1, &status, threads_too | WNOHANG);
    if (id <= 0) return false;
    if (WIFSTOPPED(status)) {
      const StopNews stop = tracees_.handle_stop(id, status);
      signals_.note_delivery(id, stop.delivered);
      if (stop.is_suspended && id == root_) signals_.note_suspension();
      return true;
    }
    tracees_.on_exiting(id, ending_of(status));
    tracees_.forget(id);
    const Execution before = std::exchange(ended_children_, usage_of_ended_children());
    if (id != root_) return true;
    record_ending(execution_, status);
    execution_.user_seconds = ended_children_.user_seconds - before.user_seconds;
    execution_.system_seconds = ended_children_.system_seconds - before.system_seconds;
    root_ended_ = true;
    return true;
  }

  /// A terminal's Ctrl-C reaches the program by itself. Its hang-up need not, nor does a signal from a process.
  void pass_on_interruption() {
    if (const std::optional<Interruption> interruption = take_interruption()) {
      interrupted_ = true;
      listener_.on_warning();
      pending_signal_ = interruption->from_terminal && interruption->signal != SIGHUP ? 0 : interruption->signal;
      pending_since_ = clock_.seconds();
    }
    if (pending_signal_ != 0 && clock_.seconds() - pending_since_ > 0.15) send(std::exchange(pending_signal_, 0));
  }

  void send(int signal) {
    std::vector<pid_t> processes = listener_.running_processes();
    if (!root_ended_) processes.push_back(root_);
    signals_.send(signal, processes);
  }

  /// First a request, which lets a program that handles it write its profile.
  void enforce_deadline() {
    if (clock_.seconds() > deadline_ && !std::exchange(timed_out_, true)) send(SIGTERM);
    if (clock_.seconds() > deadline_ + seconds_to_end && !std::exchange(killed_, true)) send(SIGKILL);
  }

  TracedRun result() && {
    execution_.wall_seconds = clock_.seconds();
    if (timed_out_) execution_.ending = Execution::Ending::timed_out;
    const ThreadTimes own = thread_times(static_cast<int>(syscall(SYS_gettid)));
    return {std::move(execution_), untraced_, own.running + own.queued,
            take_interruption().has_value() || interrupted_};
  }

  TraceListener& listener_;
  Tracees tracees_;
  std::optional<PerfFollower> follower_;
  RunSignals signals_;
  double deadline_;
  Stopwatch clock_;
  Execution execution_;
  Execution ended_children_ = usage_of_ended_children();
  std::optional<Untraced> untraced_;
  pid_t root_ = 0;
  int pending_signal_ = 0;
  double pending_since_ = 0;
  bool root_ended_ = false;
  bool interrupted_ = false;
  bool timed_out_ = false;
  bool killed_ = false;
};

/// Waits for the pipe's next bytes; empty at its end.
std::string await(Pipe& pipe) {
  std::string bytes;
  for (pollfd input{pipe.read_end(), POLLIN, 0}; bytes.empty() && pipe.read_end() >= 0; bytes = pipe.take())
    poll(&input, 1, -1);
  return bytes;
}

/// Reads the program's standard error until the tracer has finished, which writes to `finished`.
std::string attend(std::jthread& tracer, const Pipe& finished, Pipe& errors) {
  RuntimeMessages messages;
  // A stop then wakes the tracer itself, and the program is held for half as long.
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &child_signal, &before);
  for (bool has_finished = false; !has_finished;) {
    std::array<pollfd, 2> inputs{{{finished.read_end(), POLLIN, 0}, {errors.read_end(), POLLIN, 0}}};
    poll(inputs.data(), inputs.size(), -1);
    if (inputs[1].revents != 0) messages.add(errors.take());
    has_finished = inputs[0].revents != 0;
  }
  tracer.join();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  // A process that the program left behind may hold the pipe for long.
  for (const Stopwatch patience; errors.read_end() >= 0 && patience.seconds() < 0.25;) {
    pollfd input{errors.read_end(), POLLIN, 0};
    poll(&input, 1, 50);
    messages.add(errors.take());
  }
  return messages.text();
}

}  // namespace

TracedRun run_traced(const Command& command, std::optional<Untraced> objection, TraceListener& listener) {
  stop_if_interrupted();
  wakeup_descriptor();
  share_heap_among_threads();
  Pipe program_errors;
  Pipe relayed_errors;
  const bool is_relayed = command.output != Output::untouched;
  if (is_relayed) start_relay(program_errors, relayed_errors, listener);
  relayed_errors.close_write_end();
  // The child says who it is, and waits before exec until the tracer has hold of it.
  Pipe hello;
  Pipe go;
  const Pipe finished;
  const auto in_child = [&] {
    if (command.output == Output::with_errors) dup2(STDERR_FILENO, STDOUT_FILENO);
    if (command.output == Output::dropped) dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    if (is_relayed) dup2(program_errors.write_end(), STDERR_FILENO);
    const std::string id = std::to_string(getpid());
    write_all(hello.write_end(), id.data(), static_cast<ssize_t>(id.size()));
    go.close_write_end();
    await(go);
  };
  std::promise<std::optional<pid_t>> started;
  std::future<std::optional<pid_t>> start = started.get_future();
  std::packaged_task<TracedRun()> follow([&] {
    Tracer tracer(listener, command.deadline_seconds);
    const auto first = static_cast<pid_t>(to_number(await(hello)).value_or(0));
    if (first > 0) tracer.attach(first, objection);
    go.close_write_end();
    const std::optional<pid_t> root = start.get();
    return root ? std::move(tracer).follow(*root, *root == first) : TracedRun();
  });
  std::future<TracedRun> followed = follow.get_future();
  // A thread of its own, whose end lets go of any process that outlives the program.
  std::jthread tracer([&] {
    follow();
    write_all(finished.write_end(), "", 1);
  });

  Execution failure;
  const std::optional<pid_t> root = start_child(
      command, in_child, failure, command.enclosure == nullptr ? Descriptors::inherited : Descriptors::none);
  hello.close_write_end();
  program_errors.close_write_end();
  started.set_value(root);
  std::string errors = attend(tracer, finished, relayed_errors);
  TracedRun run = followed.get();
  run.execution.errors = std::move(errors);
  if (!root) run.execution = failure;
  run.execution.command = command.words;
  return run;
}

}  // namespace fprofdoctor::host
