#pragma once

#include "host/environment.hpp"
#include "model/probe.hpp"

namespace fprofdoctor {

/// Stands guard over the working directory's gmon.out during a run, and finds the files that the run wrote.
class ProfileKeeper {
 public:
  /// With `leave_no_trace`, the directory gets its earlier file back and keeps no new one. Otherwise the earlier file
  /// stays beside the new one, under another name. Throws InputError if it cannot be kept.
  ProfileKeeper(const Environment& environment, bool leave_no_trace);
  ProfileKeeper(const ProfileKeeper&) = delete;
  ProfileKeeper& operator=(const ProfileKeeper&) = delete;
  ~ProfileKeeper();

  /// Fills in where the run's profiles are. With `leave_no_trace`, it moves them to `scratch`.
  void collect(Run& run, const Path& scratch);

 private:
  [[nodiscard]] std::vector<Path> candidates(const Watch& watch) const;
  [[nodiscard]] bool is_new(const Path& file) const;

  std::optional<std::string> prefix_;
  bool leave_no_trace_;
  Path backup_;
  std::map<Path, double> times_before_;
  double started_;
};

}  // namespace fprofdoctor
