#pragma once

#include <map>
#include <set>

#include "host/execution.hpp"
#include "host/tracer.hpp"
#include "record/samples.hpp"

namespace fprofdoctor::record {

/// What was seen of a run from outside.
struct Trace {
  /// A process that ran the named program.
  struct Process {
    int id = 0;
    std::optional<int> rank;
    bool forked = false;  ///< It is a copy of another, not a fresh start.
    host::Execution ending;
    std::size_t ended = 0;    ///< How many ended before it.
    std::string replaced_by;  ///< What it turned into with exec.
    Path directory;           ///< The last one.
    std::string prefix;       ///< Its GMON_OUT_PREFIX, if `has_prefix`.
    bool has_prefix = false;
    bool wrote_profile = false;  ///< Beyond doubt.

    std::size_t threads = 1;
    std::size_t sampled_threads = 0;
    std::size_t threads_started = 0;
    double queued_seconds = 0;    ///< Ready to run, with no core free.
    double children_seconds = 0;  ///< While a child of its own was running.
    bool blocked_timer = false;
    bool ignored_timer = false;
    std::set<unsigned> cores;  ///< Those that a rank may use.
    std::uint64_t ticks = 0;   ///< Of the program's own timer, as is the next.
    std::uint64_t ticks_in_program = 0;

    [[nodiscard]] std::string title() const {
      return rank ? fmt::format("rank {}", *rank) : fmt::format("process {}", id);
    }
  };

  /// If set, there are no ticks, and only the first process's ending is known.
  std::optional<host::Untraced> untraced;
  std::vector<Process> processes;
  Samples samples;
  host::Sampling sampling = host::Sampling::none;
  Strings lost_rights;         ///< The setuid programs that the run started.
  double watcher_seconds = 0;  ///< How long the program may have stood still for the watcher.
  bool interrupted = false;
  bool polled = false;

  [[nodiscard]] bool traced() const { return !untraced; }
  [[nodiscard]] bool recorded() const { return traced() || sampling == host::Sampling::perf_events_alone; }
  /// Every start and end, and the ticks of the program's own timer. Windows tells none of these.
  [[nodiscard]] bool saw_events() const { return traced() && !polled; }
};

}  // namespace fprofdoctor::record
