#pragma once

#include "host/execution.hpp"
#include "host/obstacle.hpp"
#include "record/read_libraries.hpp"
#include "record/trace.hpp"

namespace fprofdoctor::record {

/// One run of the program.
struct RunRecord {
  host::Execution execution;
  Path directory;
  std::vector<Path> profiles;  ///< Where the files that it wrote can be read.
  // The rest is for the user's program, not the probe.
  std::vector<Path> written;   ///< Where it wrote them.
  Strings notices;             ///< What became of earlier files.
  std::vector<Path> rescued;   ///< Profiles that a run without the doctor would have lost.
  std::string name_if_astray;  ///< How its profile's name starts, if it ended in a folder that was not searched.
  std::optional<host::Obstacle> blocked_by;  ///< Why gmon.out cannot be written in its last folder, if it cannot.
  Trace trace;
  bool is_finished = true;
  std::string checkpoint;  ///< The bytes of the recording that was last saved while it ran.
  std::shared_ptr<ReadLibraries> libraries = std::make_shared<ReadLibraries>();

  /// It ended badly by itself: the user did not cut it short.
  [[nodiscard]] bool failed() const { return !execution.succeeded() && !execution.was_stopped() && !trace.interrupted; }
};

}  // namespace fprofdoctor::record
