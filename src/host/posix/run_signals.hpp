#pragma once

#include <sys/types.h>

#include <map>
#include <set>
#include <vector>

#include "host/stopwatch.hpp"

namespace fprofdoctor::host {

/// The processes of a watched run, as the targets of signals. While it exists, the doctor adopts their orphans, so that
/// a script that has ended hides nothing that it started.
class RunSignals {
 public:
  RunSignals();
  RunSignals(const RunSignals&) = delete;
  RunSignals& operator=(const RunSignals&) = delete;
  ~RunSignals();

  void note_delivery(pid_t thread, int signal);
  /// To these processes, the orphans, and all their descendants; but not to one that has just had it.
  void send(int signal, const std::vector<pid_t>& processes);
  /// Whether some of those that were sent a signal have yet to end, and deserve more time.
  [[nodiscard]] bool some_are_ending() const;

 private:
  Stopwatch clock_;
  std::map<std::pair<pid_t, int>, double> delivered_at_;
  std::set<pid_t> signalled_;
  double sent_at_ = 0;
};

/// Between the request to end and the kill.
inline constexpr double seconds_to_end = 3;

}  // namespace fprofdoctor::host
