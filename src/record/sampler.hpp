#pragma once

#include <functional>
#include <map>
#include <set>

#include "record/stack_taker.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::record {

/// Turns the ticks of one process into its samples. Ticks merge and get lost, and may come from two timers, so each is
/// weighed by the CPU time of its thread.
class Sampler {
 public:
  Sampler(Trace& trace, Trace::Process& process) : trace_(trace), process_(process), stacks_(trace.files) {}

  void on_tick(const host::Tick& tick, const std::function<void()>& resume);
  void on_thread_end(int thread, double cpu_seconds);
  /// Those of `threads` that are computing, and have had no tick for a while.
  std::vector<int> neglected(const std::set<int>& threads, double cpu_seconds);

 private:
  struct Thread {
    double weight_given = 0;
    double kernel_seconds = 0;
    Trace::Sample* last = nullptr;
  };

  [[nodiscard]] double weight_of(const host::Tick& tick, double owed) const;

  Trace& trace_;
  Trace::Process& process_;
  StackTaker stacks_;
  std::map<int, Thread> threads_;
  std::set<int> told_apart_;
  double weight_given_ = 0;
  double owed_at_last_search_ = 0;
};

}  // namespace fprofdoctor::record
