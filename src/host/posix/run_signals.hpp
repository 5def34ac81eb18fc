#pragma once

#include <sys/types.h>

#include <array>
#include <csignal>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "host/stopwatch.hpp"

namespace fprofdoctor::host {

/// A scheduler's warnings, and Ctrl-Z. They are meant for the program, and must not end or stop the doctor.
inline constexpr std::array jobs_signals{SIGUSR1, SIGUSR2, SIGXCPU, SIGALRM, SIGTSTP};

/// The processes of a watched run, as the targets of signals. While it exists, the doctor adopts their orphans, so that
/// a script that has ended hides nothing that it started.
class RunSignals {
 public:
  RunSignals();
  RunSignals(const RunSignals&) = delete;
  RunSignals& operator=(const RunSignals&) = delete;
  ~RunSignals();

  void note_delivery(pid_t thread, int signal);
  /// The program has stopped, as after Ctrl-Z.
  void note_suspension() { suspended_at_ = clock_.seconds(); }
  /// Passes on those of the job's signals that only the doctor has got, and stops it when the program has stopped.
  /// Returns whether a scheduler's warning has just come.
  bool attend(pid_t program, bool is_untraced);
  /// To these processes, the orphans, and all their descendants; but not to one that has just had it.
  void send(int signal, const std::vector<pid_t>& processes);
  /// Whether some of those that were sent a signal have yet to end, and deserve more time.
  [[nodiscard]] bool some_are_ending() const;

 private:
  [[nodiscard]] bool has_just_had(pid_t process, int signal) const;

  Stopwatch clock_;
  std::array<struct sigaction, jobs_signals.size()> earlier_actions_{};
  std::map<int, double> received_at_;
  std::optional<double> asked_to_stop_at_;
  std::optional<double> suspended_at_;
  std::map<std::pair<pid_t, int>, double> delivered_at_;
  std::set<pid_t> signalled_;
  double sent_at_ = 0;
};

/// Between the request to end and the kill.
inline constexpr double seconds_to_end = 3;

}  // namespace fprofdoctor::host
