#pragma once

#include <functional>

#include "record/samples.hpp"

namespace fprofdoctor::record {

// What happens in a run. A moment is in seconds since its start, and a clock is a thread's CPU time as the kernel
// counts it.

/// A new process, or one that has called exec. Its first thread has its id.
struct ProgramBegan {
  int process = 0;
  double moment = 0;
  std::string program;
  std::optional<int> rank;
};
struct ThreadBegan {
  int thread = 0;
  int process = 0;
  double moment = 0;
};
/// It had used this much before it was watched.
struct ThreadFound {
  int thread = 0;
  double clock = 0;
};
struct CoresNoted {
  int thread = 0;
  double queued_seconds = 0;  ///< Since its birth.
  std::vector<unsigned> cores;
};
struct ThreadEnded {
  int thread = 0;
  double moment = 0;
  double clock = 0;
  bool goes_on = false;  ///< In another program, with the same clock.
};
struct Sampled {
  int thread = 0;
  Place place;
  Cost cost;
  bool awaits_second_look = false;
};
/// The thread's samples must not be stretched over this time.
struct Missed {
  int thread = 0;
  Unseen reason = Unseen::no_samples;
  double seconds = 0;
};
/// The thread's last samples, as far as they await a second look, really belong here.
struct Corrected {
  int thread = 0;
  Place place;
};

/// Turns events into each thread's costs, which add up to its clock. It treats every process alike, asks the system
/// nothing, and holds a bounded number of threads however long the run.
class Converter {
 public:
  void take(const ProgramBegan& event);
  void take(const ThreadBegan& event);
  void take(const ThreadFound& event);
  void take(const CoresNoted& event);
  void take(const ThreadEnded& event);
  void take(const Sampled& event);
  void take(const Missed& event);
  void take(const Corrected& event);

  /// As if the threads that still run ended now. `counted` is the kernel's count for the whole tree, if it is known.
  /// What that has beyond the threads' clocks is put down to `rest`.
  [[nodiscard]] std::vector<SampledThread> threads(double moment, const std::function<double(int thread)>& clock_of,
                                                   double counted = 0, Unseen rest = Unseen::ending) const;

 private:
  struct Running {
    SampledThread thread;
    double clock_at_start = 0;
    double heaviest_sample = 0;
    std::vector<Sampled> awaiting;
  };

  void settle(Running running, double clock, double moment);

  std::map<int, Running> running_;
  std::map<int, SampledThread> processes_;  ///< What their threads share.
  std::map<int, std::size_t> threads_of_process_;
  std::map<int, double> clocks_at_exec_;
  std::uint32_t processes_begun_ = 0;
  std::vector<SampledThread> ended_;
  /// For each program and rank, the threads that are not told apart.
  std::map<std::pair<std::string, std::optional<int>>, SampledThread> crowds_;
};

}  // namespace fprofdoctor::record
