#include "host/posix/run_signals.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "host/files.hpp"
#include "host/posix/child.hpp"
#include "host/posix/signals.hpp"
#include "host/proc.hpp"

namespace fprofdoctor::host {

namespace {

std::atomic<std::uint64_t> received_signals = 0;

void note_jobs_signal(int signal) {
  const int saved = errno;
  received_signals |= std::uint64_t{1} << static_cast<unsigned>(signal);
  wake_up();
  errno = saved;
}

void adopt_orphans([[maybe_unused]] bool on) {
#ifdef __linux__
  prctl(PR_SET_CHILD_SUBREAPER, on ? 1UL : 0UL, 0UL, 0UL, 0UL);
#endif
}

/// A server that has left the session, as Wine's does, may serve others too.
bool belongs_to_run(pid_t child) {
  return getsid(child) == getsid(0) && !same_file(executable_of(child), executable_of(getpid()));
}

}  // namespace

RunSignals::RunSignals() {
  adopt_orphans(true);
  struct sigaction action{};
  action.sa_handler = note_jobs_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < jobs_signals.size(); ++i) {
    sigaction(jobs_signals.at(i), nullptr, &earlier_actions_.at(i));
    if (earlier_actions_.at(i).sa_handler != SIG_IGN) sigaction(jobs_signals.at(i), &action, nullptr);
  }
}

RunSignals::~RunSignals() {
  adopt_orphans(false);
  // A warning may still come while the recording is being saved, so only Ctrl-Z gets its effect back.
  sigaction(jobs_signals.back(), &earlier_actions_.back(), nullptr);
}

bool RunSignals::has_just_had(pid_t process, int signal) const {
  const auto delivery = delivered_at_.find({process, signal});
  return delivery != delivered_at_.end() && clock_.seconds() - delivery->second < 0.5;
}

bool RunSignals::attend(pid_t program, bool is_untraced) {
  const double now = clock_.seconds();
  const std::uint64_t received = received_signals.exchange(0);
  for (const int signal : jobs_signals) {
    if ((received >> static_cast<unsigned>(signal) & 1U) == 0) continue;
    if (signal == SIGTSTP) asked_to_stop_at_ = now;
    // Without a tracer, nothing shows whether the program has had it too.
    if (!is_untraced) received_at_[signal] = now;
  }
  std::erase_if(received_at_, [&](const auto& entry) {
    if (program > 0 && has_just_had(program, entry.first)) return true;
    if (now - entry.second > 0.25 && program > 0) kill(program, entry.first);
    return now - entry.second > 0.25;
  });
  // Its other threads and processes get a moment to stop too.
  const bool has_stopped =
      suspended_at_ && *suspended_at_ > asked_to_stop_at_.value_or(now) - 0.5 && now - *suspended_at_ > 0.05;
  if (asked_to_stop_at_ && (has_stopped || is_untraced)) {
    asked_to_stop_at_ = suspended_at_ = std::nullopt;
    kill(getpid(), SIGSTOP);
  }
  return (received & ~(std::uint64_t{1} << SIGTSTP)) != 0;
}

void RunSignals::note_delivery(pid_t thread, int signal) {
  if (signal != SIGINT && signal != SIGTERM && signal != SIGHUP && signal != SIGQUIT &&
      std::ranges::count(jobs_signals, signal) == 0)
    return;
  std::erase_if(delivered_at_, [&](const auto& entry) { return clock_.seconds() - entry.second > 1; });
  delivered_at_[{process_of_thread(thread), signal}] = clock_.seconds();
}

void RunSignals::send(int signal, const std::vector<pid_t>& processes) {
  signalled_.clear();
  for (const pid_t process : processes) signalled_.merge(tree_of(process));
  for (const pid_t child : children_of(getpid())) {
    if (belongs_to_run(child)) signalled_.merge(tree_of(child));
  }
  sent_at_ = clock_.seconds();
  // A batch system signals the whole job at once, and many programs take a second signal as an order to stop dead.
  for (const pid_t process : signalled_) {
    if (!has_just_had(process, signal)) kill(process, signal);
  }
}

bool RunSignals::some_are_ending() const {
  return clock_.seconds() - sent_at_ < seconds_to_end + 0.5 &&
         std::ranges::any_of(signalled_, [](pid_t process) { return !executable_name(process).empty(); });
}

}  // namespace fprofdoctor::host
