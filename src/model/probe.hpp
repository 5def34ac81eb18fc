#pragma once

#include <algorithm>
#include <array>

#include "host/obstacle.hpp"
#include "model/fix.hpp"
#include "model/toolchain.hpp"
#include "model/watch.hpp"

namespace fprofdoctor {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

/// Generated from fixtures/probes/.
std::vector<EmbeddedFile> probe_files();

/// What every probe does, whatever its language.
struct ProbeRoutine {
  std::string_view name;
  std::uint64_t calls;
  double seconds;
};
inline constexpr std::array probe_answer{ProbeRoutine{"probe_heavy", 12, 0.18}, ProbeRoutine{"probe_light", 4, 0.06},
                                         ProbeRoutine{"probe_driver", 4, 0}};
/// A third of what a timer at the usual rate gives.
inline constexpr std::uint64_t probe_fewest_samples = 8;
/// A routine of the kind that gprof mistreats whatever the flags: contained in Fortran, cloned in C and C++.
inline constexpr std::string_view probe_hazard = "probe_hazard";

/// What is known beforehand of a program that is the doctor's own. For the user's code there is no such fact.
struct KnownAnswer {
  std::span<const ProbeRoutine> routines = probe_answer;  ///< Hottest first.
  std::string_view prefix = "probe_";
  std::string_view hazard = probe_hazard;
};

/// The doctor's own compile and link.
struct Build {
  std::vector<Execution> compiles;
  std::vector<Path> objects;
  std::optional<Execution> link;
  std::optional<Path> executable;

  /// The step that failed, if there is no executable.
  [[nodiscard]] const Execution& last_step() const { return link ? *link : compiles.back(); }
  /// What that step said, errors first.
  [[nodiscard]] Words complaint() const {
    Words lines;
    for (const std::string& line : first_lines(last_step().all_output(), 40)) add_once(lines, line);
    std::ranges::stable_partition(lines, [](const std::string& line) {
      return !contains(line, "collect2") && contains_any(lower(line), {"error", "undefined", "cannot", "not found"});
    });
    lines.resize(std::min<std::size_t>(lines.size(), 4));
    if (lines.empty())
      lines.push_back(last_step().succeeded() ? "it reported success, and wrote no program"
                                              : "it " + last_step().how_it_ended() + ", with no message");
    return lines;
  }
};

/// Why the build failed or came out without profiling, found by building again with less.
struct BuildFault {
  enum class Cause : std::uint8_t { none, compiler, pg, flags, sources };
  struct Culprit {
    Words flag;
    Step step;
    bool fails_without_pg;
    Words message;  ///< Empty if the build succeeded, without profiling.

    [[nodiscard]] Change removal() const { return {Change::Kind::remove_flag, flag, step}; }
  };
  Cause cause = Cause::none;
  std::vector<Culprit> culprits;
  Build plainest_failure;  ///< The simplest build that shows the fault.
};

/// One run of the program.
struct Run {
  Execution execution;
  Path directory;
  std::vector<Path> profiles;  ///< Where the files that it wrote can be read.
  // The rest is for the user's program, not the probe.
  std::vector<Path> written;   ///< Where it wrote them.
  Words notices;               ///< What became of earlier files.
  std::vector<Path> rescued;   ///< Profiles that a run without the doctor would have lost.
  std::string name_if_astray;  ///< How its profile's name starts, if it ended in a folder that was not searched.
  std::optional<Obstacle> blocked_by;  ///< Why gmon.out cannot be written in its last folder, if it cannot.
  Watch watch;
};

}  // namespace fprofdoctor
