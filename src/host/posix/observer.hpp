#pragma once

#include <set>

#include "host/posix/proc.hpp"
#include "host/stopwatch.hpp"
#include "host/watch.hpp"

namespace fprofdoctor {

/// Turns the events of a process tree into a Watch. It holds a fixed amount for each process and each address, however
/// long the run.
class Observer {
 public:
  Observer(Path program, const RunEvents& events) : program_(std::move(program)), events_(events) {}

  void on_exec(pid_t process);
  /// A new thread or process, with the thread that made it.
  void on_birth(pid_t parent, pid_t child);
  void on_tick(pid_t thread, std::uint64_t address, const std::function<void()>& resume);
  /// While /proc still describes the thread.
  void on_exiting(pid_t thread, int wait_status);
  /// For what no event reports.
  void look_around();

  [[nodiscard]] bool program_is_running() const { return !running_.empty(); }
  [[nodiscard]] std::vector<pid_t> running_processes() const;
  Watch finish() &&;

 private:
  struct Running {
    Watch::Process seen;
    Stopwatch age;
    std::vector<Mapping> mappings;
    std::set<std::string> program_names;  ///< Among the mappings.
    std::set<pid_t> told_apart;
    std::set<pid_t> threads;
    std::set<pid_t> sampled_threads;
    std::set<pid_t> children;
    double children_since = 0;
    double kernel_seconds_at_last_tick = 0;
    std::uint64_t ticks_at_last_look = 0;
    double cpu_at_last_look = 0;
  };

  Running& begin(pid_t process);
  void end(pid_t process);
  Running* owner_of(pid_t thread);
  static void look_at(Running& running);
  void note_child_gone(pid_t child);

  Path program_;
  const RunEvents& events_;
  std::map<pid_t, Running> running_;

  Watch watch_;
};

}  // namespace fprofdoctor
