#pragma once

#include <set>

#include "host/execution.hpp"
#include "host/files.hpp"
#include "host/proc.hpp"
#include "host/stopwatch.hpp"
#include "host/tracer.hpp"
#include "record/profile_keeper.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::record {

/// Follows the processes of the named program for what bears on gmon.out: their folders, their endings, and the ticks
/// of their own timer. It keeps their profiles safe.
class Observer final : public host::TraceListener {
 public:
  explicit Observer(ProfileKeeper& keeper) : program_(host::absolute_path(keeper.program())), keeper_(keeper) {}

  void on_sampling(host::Sampling way) override { sees_ticks_ = way != host::Sampling::perf_events_alone; }
  void on_exec(int process) override;
  void on_birth(int child) override;
  bool on_tick(const host::Tick& tick, const std::function<void()>& resume) override;
  void on_exiting(int thread, const host::Execution& ending) override;
  void look_around() override;
  void on_unwatched_end() override { keeper_.on_unwatched_end(); }
  [[nodiscard]] std::vector<int> running_processes() const override;

  Trace finish() &&;

 private:
  struct Running {
    Trace::Process seen;
    std::vector<host::Mapping> code;        ///< The program's own.
    std::map<int, double> sampled_seconds;  ///< Of its living threads.
    host::Stopwatch age;
    std::set<int> threads;
    std::set<int> children;
    double children_since = 0;
    bool started_something = false;  ///< Since the last look.
    std::uint64_t ticks_at_last_look = 0;
    double cpu_at_last_look = 0;
    bool blocked_at_last_look = false;
  };

  Running& begin(int process);
  void end(int process);
  Running* owner_of(int thread);
  void look_at(Running& running) const;
  void note_child_gone(int child);

  Path program_;
  host::Stopwatch age_;
  host::Stopwatch since_look_;
  ProfileKeeper& keeper_;
  Trace trace_;
  bool sees_ticks_ = true;
  std::map<int, Running> running_;
  std::map<int, int> process_of_;  ///< For their threads.
};

}  // namespace fprofdoctor::record
