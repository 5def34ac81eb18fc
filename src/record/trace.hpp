#pragma once

#include <map>

#include "host/execution.hpp"
#include "host/tracer.hpp"

namespace fprofdoctor::record {

/// What was seen of a run from outside.
struct Trace {
  /// The profiling timer's signals that arrived at one address.
  struct Ticks {
    std::uint64_t count = 0;
    double kernel_seconds = 0;  ///< Kernel time in the intervals that these ticks ended.
  };
  struct Site {
    enum class Area : std::uint8_t { program, library, kernel_helper, elsewhere };
    Area area = Area::elsewhere;
    std::string library;
    std::uint64_t offset = 0;  ///< From the start of the file's first mapping.
    int thread = 0;            ///< Zero for the threads beyond those that are told apart.
    auto operator<=>(const Site&) const = default;
  };

  /// A process that ran the program.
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
    double queued_seconds = 0;    ///< Ready to run, with no core free.
    double children_seconds = 0;  ///< While a child of its own was running.
    bool blocked_timer = false;
    bool ignored_timer = false;
    std::uint64_t ticks = 0;
    std::map<Site, Ticks> ticks_at;

    [[nodiscard]] std::uint64_t ticks_in_program() const {
      std::uint64_t count = 0;
      for (const auto& [site, here] : ticks_at) count += site.area == Site::Area::program ? here.count : 0;
      return count;
    }
    [[nodiscard]] std::string title() const {
      return rank ? fmt::format("rank {}", *rank) : fmt::format("process {}", id);
    }
  };

  /// If set, there are no ticks, and at most the first process is known.
  std::optional<host::Untraced> untraced;
  std::vector<Process> processes;
  std::uint64_t processes_left_out = 0;
  double watcher_seconds = 0;  ///< How long the program may have stood still for the watcher.
  bool interrupted = false;

  [[nodiscard]] bool traced() const { return !untraced; }
};

}  // namespace fprofdoctor::record
