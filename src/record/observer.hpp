#pragma once

#include <set>

#include "host/execution.hpp"
#include "host/proc.hpp"
#include "host/stopwatch.hpp"
#include "host/tracer.hpp"
#include "record/profile_keeper.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::record {

/// Turns the events of a process tree into a Trace. It holds a fixed amount for each process and each address, however
/// long the run.
class Observer final : public host::TraceListener {
 public:
  explicit Observer(ProfileKeeper& keeper) : program_(keeper.program()), keeper_(keeper) {}

  void on_exec(int process) override;
  void on_birth(int parent, int child) override;
  void on_tick(int thread, std::uint64_t address, const std::function<void()>& resume) override;
  void on_exiting(int thread, const host::Execution& ending) override;
  void look_around() override;
  void on_unwatched_end() override { keeper_.on_unwatched_end(); }
  [[nodiscard]] std::vector<int> running_processes() const override;

  Trace finish() &&;

 private:
  struct Running {
    Trace::Process seen;
    host::Stopwatch age;
    std::vector<host::Mapping> mappings;
    std::set<std::string> program_names;  ///< Among the mappings.
    std::set<int> told_apart;
    std::set<int> threads;
    std::set<int> sampled_threads;
    std::set<int> children;
    double children_since = 0;
    double kernel_seconds_at_last_tick = 0;
    std::uint64_t ticks_at_last_look = 0;
    double cpu_at_last_look = 0;
  };

  Running& begin(int process);
  void end(int process);
  Running* owner_of(int thread);
  static void look_at(Running& running);
  void note_child_gone(int child);

  Path program_;
  ProfileKeeper& keeper_;
  std::map<int, Running> running_;

  Trace trace_;
};

}  // namespace fprofdoctor::record
